#include "core/codegen/gpu/names.h"

#include <algorithm>

namespace strop::gpu_source {
namespace {

// Not <cctype>'s, which depend on the locale.
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool may_be_reserved(std::string_view word) {
  if (word.size() == 2) return word == "do" || word == "if" || word == "or";
  return !std::ranges::all_of(word.substr(1), is_digit);
}

}  // namespace

std::string stem_of(std::string_view name) {
  constexpr size_t kLongest = 48;  // PoCL names files after kernels.
  std::string stem;
  for (const char c : name.substr(0, kLongest)) {
    if (is_letter(c) || (is_digit(c) && !stem.empty())) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  return stem.empty() ? "v" : stem;
}

std::string Names::declare(std::string_view name) {
  const std::string stem = stem_of(name);
  std::string word = stem;
  for (int number = 2; !taken_.insert(word).second; ++number) word = stem + std::to_string(number);
  return may_be_reserved(word) ? word + "_" : word;
}

}  // namespace strop::gpu_source
