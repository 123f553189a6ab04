#include "tools/cli/input/problems.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/support/text.h"

namespace strop::cli {

void Problems::add(Span span, std::string_view cause, std::string_view hint) {
  constexpr size_t kMostListed = 100;
  ++count_;
  if (messages_.size() == kMostListed) return;
  std::string message = span.begin == span.end ? fmt::format("strop: error: {}", cause)
                                               : SourceError(source_, span, cause, hint).what();
  const auto listed = std::views::values(messages_);
  if (std::ranges::find(listed, message) == listed.end()) {
    messages_.emplace(span.begin, std::move(message));
  }
}

bool Problems::attempt(Span span, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const SourceError& error) {
    add(span, "the source has an error:", error.what());
  } catch (const InputError& error) {
    add(span, error.what());
  }
  return false;
}

void Problems::require_none() const {
  if (messages_.empty()) return;
  const auto listed = std::views::values(messages_);
  throw ListedErrors(join({listed.begin(), listed.end()}, "\n"));
}

}  // namespace strop::cli
