#pragma once

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace strop {

/// The state of a long job. On a terminal it is one line, rewritten in place and erased at the end.
/// In a file or a pipe it is a plain line every few seconds, and later one a minute.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  explicit ProgressLine(std::FILE* stream);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::string_view state, Clock::time_point now = Clock::now());

  /// Writes a line that stays, above the state.
  void note(std::string_view line);

 private:
  void write(std::string_view text) const;

  std::FILE* stream_;
  bool in_place_;
  std::string shown_;
  std::optional<Clock::time_point> first_line_;
  Clock::time_point next_line_;
};

}  // namespace strop
