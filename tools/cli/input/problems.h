#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "core/support/source.h"

namespace strop::cli {

/// Errors whose messages are complete, one after another.
class ListedErrors : public InputError {
 public:
  using InputError::InputError;
};

/// Collects what is wrong with a file, so that its author hears of it all at once.
class Problems {
 public:
  explicit Problems(Source source) : source_(std::move(source)) {}

  const Source& source() const { return source_; }

  /// How often one has been added. The same one twice is listed once.
  size_t count() const { return count_; }

  void add(Span span, std::string_view cause, std::string_view hint = {});

  /// Runs `action`, and returns whether it worked. Its InputError is blamed on the span, or on no
  /// place of the file if the span is empty.
  bool attempt(Span span, const std::function<void()>& action);

  /// Throws ListedErrors, in the order of the file, if there are any.
  void require_none() const;

 private:
  Source source_;
  std::multimap<size_t, std::string> messages_;  ///< By place.
  size_t count_ = 0;
};

}  // namespace strop::cli
