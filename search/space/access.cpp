#include "search/space/access.h"

#include <algorithm>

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
  return kTypicalSize;
}

int64_t iterations(const std::vector<Axis>& axes) {
  int64_t count = 1;
  for (const Axis& axis : axes) count = saturating_product(count, estimate(axis.extent));
  return count;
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
