#include "core/support/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "core/support/text.h"

namespace strop {
namespace {

bool alike(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// The fewest letters to add, drop, change or swap with a neighbour, whatever their case.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t changed = above[j - 1] + (alike(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({changed, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && alike(from[i - 1], to[j - 2]) && alike(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view typed, const std::vector<std::string>& choices) {
  const auto distance = [&](const std::string& choice) {
    // So long a word is far from the choice whatever its letters are.
    return typed.size() > 2 * choice.size() ? typed.size() : edit_distance(typed, choice);
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= (nearest->size() + 1) / 3) {
    return fmt::format("did you mean `{}`?", *nearest);
  }
  return "the choices are " + quoted_list(choices);
}

}  // namespace strop
