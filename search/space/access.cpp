#include "search/space/access.h"

#include <algorithm>
#include <cstdlib>

#include "core/ir/facts.h"

namespace strop {
namespace {

int64_t saturating_product(int64_t a, int64_t b) {
  constexpr int64_t kHuge = int64_t{1} << 48;
  return a > kHuge / b ? kHuge : a * b;
}

}  // namespace

int64_t estimate(const Index& extent) {
  constexpr int64_t kTypicalSize = 1024;
  if (extent.as_constant()) return std::max<int64_t>(extent.constant(), 1);
  return std::max<int64_t>(Facts().bounds(extent).high.value_or(kTypicalSize), 1);
}

int64_t iterations(const std::vector<Axis>& axes) {
  int64_t count = 1;
  for (const Axis& axis : axes) count = saturating_product(count, estimate(axis.extent));
  return count;
}

const Axis& longest_axis(const std::vector<Axis>& axes) {
  return *std::ranges::max_element(axes, {},
                                   [](const Axis& axis) { return estimate(axis.extent); });
}

const Axis& last_long_axis(const Stage& stage) {
  const auto found = std::find_if(stage.axes.rbegin(), stage.axes.rend(),
                                  [](const Axis& axis) { return axis.extent != 1; });
  return found != stage.axes.rend() ? *found : stage.axes.back();
}

int64_t footprint_bytes(const Tensor& tensor) {
  int64_t bytes = tensor.type.bytes();
  for (const Index& extent : tensor.shape) bytes = saturating_product(bytes, estimate(extent));
  return bytes;
}

bool is_strided(const Program& program, const Expr& read, Var axis) {
  const Index offset = row_major_offset(read->indices, program.tensor(read->tensor).shape);
  return offset.uses(axis) && offset.stride(axis) != 1;
}

bool moves_with(const Expr& read, const std::vector<Axis>& axes) {
  return std::ranges::any_of(
      axes, [&](const Axis& axis) { return axis.extent != 1 && uses(read, axis.var); });
}

std::vector<Axis> reuse_axes(const Expr& read, std::vector<Axis> axes) {
  std::erase_if(axes, [&](const Axis& axis) { return axis.extent == 1 || uses(read, axis.var); });
  return axes;
}

bool is_mostly_contiguous(const Program& program, const Stage& stage, Var axis) {
  int64_t balance = stage.effect ? 0 : 1;
  for (const Expr& access : loads(expressions(stage))) {
    if (uses(access, axis)) balance += is_strided(program, access, axis) ? -1 : 1;
  }
  return balance >= 0;
}

bool is_dense(const Program& program, const Stage& stage, const std::vector<Axis>& axes) {
  return std::ranges::all_of(loads(stage), [&](const Expr& read) {
    if (!moves_with(read, axes)) return true;
    const std::vector<Index>& shape = program.tensor(read->tensor).shape;
    if (shape.size() < axes.size()) return false;
    const size_t first = shape.size() - axes.size();
    for (size_t d = 0; d < axes.size(); ++d) {
      if (read->indices[first + d] != axes[d].var || shape[first + d] != axes[d].extent) {
        return false;
      }
    }
    return true;
  });
}

bool is_window(const Stage& stage, const Axis& reduced) {
  const auto slides = [&](const Index& subscript) {
    return subscript.uses(reduced.var) && std::ranges::any_of(stage.axes, [&](const Axis& axis) {
             const int64_t stride = std::abs(subscript.stride(axis.var).value_or(0));
             return axis.extent != 1 && stride > 0 && stride < estimate(reduced.extent);
           });
  };
  return std::ranges::any_of(loads(stage.values), [&](const Expr& read) {
    return std::ranges::any_of(read->indices, slides);
  });
}

int64_t fold_length(const Stage& stage) {
  std::vector<Axis> axes = stage.reduction->axes;
  for (Axis& axis : axes) {
    if (!axis.extent.as_constant() && is_window(stage, axis)) axis.extent = kTypicalWindow;
  }
  return iterations(axes);
}

PartedAxes part_axes(const Stage& stage) {
  if (stage.reduction) return {stage.axes, stage.reduction->axes};
  PartedAxes parts;
  for (const Axis& axis : stage.axes) {
    const bool ordered = stage.effect && dependence_along(stage, axis.var);
    (ordered ? parts.others : parts.independent).push_back(axis);
  }
  return parts;
}

std::vector<Read> reads_of(const Program& program, const Stage& producer) {
  std::vector<Read> reads;
  for (const TensorId result : producer.results) {
    std::ranges::copy(reads_of(program, result), std::back_inserter(reads));
  }
  return reads;
}

std::vector<Read> reads_of(const Program& program, TensorId tensor) {
  std::vector<Read> reads;
  for (const Stage& stage : program.stages) {
    for (const Expr& load : loads(stage)) {
      if (load->tensor == tensor) reads.push_back({&stage, load});
    }
  }
  return reads;
}

}  // namespace strop
