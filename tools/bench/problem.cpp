#include "tools/bench/problem.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <numeric>
#include <random>
#include <utility>

#include "core/frontend/ops.h"
#include "core/ir/constant_inputs.h"
#include "core/support/integers.h"

namespace strop::bench {
namespace {

Program load_program(const Case& item) {
  Program program = item.kernel.ends_with(".tc")
                        ? parse_notation(read_source(item.kernel), item.defines).front()
                        : op_program(item.kernel, item.defines);
  return item.constant.empty() ? program : with_constant_inputs(program, {item.constant});
}

size_t count_elements(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

}  // namespace

Floats allocate_floats(size_t count) {
  void* memory = std::aligned_alloc(64, round_up(count * sizeof(float), 64));
  if (memory == nullptr) throw std::bad_alloc();
  Floats floats(static_cast<float*>(memory), std::free);
  std::fill_n(floats.get(), count, 0.0F);
  return floats;
}

Problem::Problem(const Case& item, const Target& target)
    : Problem(load_program(item), {item.sizes.begin(), item.sizes.end()}, item.defines, target) {}

Problem::Problem(Program symbolic, Sizes sizes, Defines defines, const Target& target)
    : target_(target),
      sizes_(std::move(sizes)),
      defines_(std::move(defines)),
      symbolic_(std::move(symbolic)),
      program_(specialize(symbolic_, sizes_)) {
  std::uniform_real_distribution<float> value(-0.75F, 1.0F);
  for (size_t position = 0; position < program_.parameters.size(); ++position) {
    const size_t count = count_elements(shape(position));
    std::mt19937 random(position);
    tensors_.push_back(allocate_floats(count));
    std::generate_n(tensors_.back().get(), count, [&] { return value(random); });
  }
}

std::string Problem::variant(const std::string& name) const {
  return defines_.contains(name) ? defines_.at(name) : "";
}

int64_t Problem::parameter(const std::string& name, int64_t otherwise) const {
  return defines_.contains(name) ? std::stoll(defines_.at(name)) : otherwise;
}

std::vector<void*> Problem::tensors() const {
  std::vector<void*> pointers(tensors_.size());
  std::ranges::transform(tensors_, pointers.begin(), [](const Floats& each) { return each.get(); });
  return pointers;
}

std::span<float> Problem::output() const {
  return {tensors_.back().get(), count_elements(output_shape())};
}

bool Problem::is_constant(size_t position) const {
  return is_constant_input(program_, program_.parameters.at(position).tensor());
}

Shape Problem::shape(size_t position) const {
  return constant_shape(program_.tensor(program_.parameters.at(position).tensor()));
}

}  // namespace strop::bench
