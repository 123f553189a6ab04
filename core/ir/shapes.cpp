#include "core/ir/shapes.h"

#include <algorithm>
#include <optional>

#include "core/ir/number.h"
#include "core/ir/print.h"
#include "core/support/text.h"

namespace strop {
namespace {

/// `x` of `max(x, 0)`, or else the extent itself.
Index without_clamp(const Index& extent) {
  if (extent.constant() != 0 || extent.terms().size() != 1) return extent;
  const auto& [atom, coefficient] = extent.terms().front();
  if (coefficient != 1 || atom.kind != Atom::Kind::Max) return extent;
  if (atom.left().as_constant() == 0) return atom.right();
  return atom.right().as_constant() == 0 ? atom.left() : extent;
}

/// Returns whether it set a size.
bool solve_extent(const Program& program, const Index& extent, int64_t actual,
                  std::span<int64_t> sizes) {
  const auto value_of = [&](Var size) -> int64_t& {
    return sizes[std::ranges::find(program.sizes, size) - program.sizes.begin()];
  };
  if (const std::optional<Var> bare = extent.as_var()) {
    if (value_of(*bare) != kUnknownSize) return false;
    value_of(*bare) = actual;
    return true;
  }
  std::optional<Var> unknown;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] != kUnknownSize || !extent.uses(program.sizes[i])) continue;
    if (unknown) return false;
    unknown = program.sizes[i];
  }
  if (!unknown) return false;
  // An extent that could be negative is clamped at zero, and any other value undoes the clamp.
  const Index& linear = actual > 0 ? without_clamp(extent) : extent;
  const int64_t stride = linear.stride(*unknown).value_or(0);
  if (stride == 0) return false;
  int64_t& size = value_of(*unknown) = 0;
  size = static_cast<int64_t>(
      std::clamp<Int128>((Int128{actual} - evaluate(linear, value_of)) / stride, 0, INT64_MAX));
  return true;
}

}  // namespace

void solve_sizes(const Program& program, const GivenShape& given, std::span<int64_t> sizes) {
  for (bool progress = true; progress && std::ranges::count(sizes, kUnknownSize) > 0;) {
    progress = false;
    for (size_t i = 0; i < program.parameters.size(); ++i) {
      const std::vector<int64_t>* actual = given(i);
      if (actual == nullptr) continue;
      const std::vector<Index>& declared = program.tensor(program.parameters[i].tensor()).shape;
      for (size_t d = 0; d < declared.size(); ++d) {
        progress |= solve_extent(program, declared[d], (*actual)[d], sizes);
      }
    }
  }
}

std::string declared_shape(const Program& program, const Tensor& tensor) {
  std::vector<std::string> extents;
  for (const Index& extent : tensor.shape) extents.push_back(to_string(extent, program.var_names));
  return "(" + join(extents) + ")";
}

}  // namespace strop
