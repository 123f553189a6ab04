#include "ui/progress_line.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "ui/terminal_text.h"

namespace strop {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

/// A tenth of the time so far, within bounds, so that a night's log stays short.
ProgressLine::Clock::duration plain_interval(ProgressLine::Clock::duration elapsed) {
  using namespace std::chrono_literals;
  return std::clamp<ProgressLine::Clock::duration>(elapsed / 10, 5s, 1min);
}

bool can_rewrite_lines(std::FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

size_t terminal_width(std::FILE* stream) {
  constexpr size_t kUsualWidth = 80;
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : kUsualWidth;
}

}  // namespace

ProgressLine::ProgressLine(std::FILE* stream)
    : stream_(stream), in_place_(can_rewrite_lines(stream)) {}

ProgressLine::~ProgressLine() {
  if (!shown_.empty()) write(kEraseLine);
}

void ProgressLine::update(std::string_view state, Clock::time_point now) {
  if (in_place_) {
    // A line that wraps could not be erased.
    shown_ = fit_to_width(state, terminal_width(stream_) - 1);
    write(std::string(kEraseLine) + shown_);
  } else if (!first_line_ || now >= next_line_) {
    first_line_ = first_line_.value_or(now);
    next_line_ = now + plain_interval(now - *first_line_);
    note(state);
  }
}

void ProgressLine::note(std::string_view line) {
  write(std::string(shown_.empty() ? "" : kEraseLine).append(line) + '\n' + shown_);
}

void ProgressLine::write(std::string_view text) const {
  // Progress that cannot be shown is no reason to stop the job, so failures are ignored.
  std::fwrite(text.data(), 1, text.size(), stream_);
  std::fflush(stream_);
}

}  // namespace strop
