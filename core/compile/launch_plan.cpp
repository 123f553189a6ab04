#include "core/compile/launch_plan.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "core/ir/array.h"
#include "core/runtime/plan.h"
#include "core/support/error.h"
#include "core/support/integers.h"

namespace strop {
namespace {

using Words = std::vector<int64_t>;

template <typename Item>
int64_t position_in(const std::vector<Item>& items, Item item) {
  return std::ranges::find(items, item) - items.begin();
}

StropOperator operator_of(Atom::Kind kind) {
  switch (kind) {
    case Atom::Kind::Variable: return STROP_SIZE;
    case Atom::Kind::Product: return STROP_PRODUCT;
    case Atom::Kind::Quotient: return STROP_QUOTIENT;
    case Atom::Kind::Remainder: return STROP_REMAINDER;
    case Atom::Kind::Min: return STROP_MIN;
    default: return STROP_MAX;
  }
}

void append_formula(const Index& index, const std::vector<Var>& sizes, Words& words) {
  for (const auto& [atom, coefficient] : index.terms()) {
    words.push_back(STROP_SUM);
    if (coefficient != 1) words.insert(words.end(), {STROP_PRODUCT, STROP_CONSTANT, coefficient});
    words.push_back(operator_of(atom.kind));
    if (atom.is_variable()) {
      words.push_back(position_in(sizes, atom.var));
      if (words.back() == std::ssize(sizes)) throw InternalError("a launch depends on a loop");
    } else {
      append_formula(atom.left(), sizes, words);
      append_formula(atom.right(), sizes, words);
    }
  }
  words.insert(words.end(), {STROP_CONSTANT, index.constant()});
}

class PlanWriter {
 public:
  PlanWriter(const Function& function, const std::vector<GpuEntry>& entries)
      : function_(function), entries_(entries) {}

  std::string write(const Gpu& gpu, std::string_view binary, std::string_view source) && {
    add_sizes();
    add_launches(function_.body, {});
    StropPlan plan{.format = gpu.api == GpuApi::Cuda ? STROP_CUDA_PLAN : STROP_OPENCL_PLAN,
                   .argument_count = std::ssize(function_.parameters),
                   .size_count = std::ssize(function_.sizes),
                   .requirement = add_least(function_.requirements),
                   .operands = add(operands_),
                   .launches = add(launches_),
                   .binary = add(binary),
                   .source = add(source)};
    std::ranges::copy(gpu.most_grid, plan.most_grid);
    return bytes_.replace(0, sizeof plan, reinterpret_cast<const char*>(&plan), sizeof plan);
  }

 private:
  template <typename Range>
  StropPart add(const Range& items) {
    const StropPart part{std::ssize(bytes_), std::ssize(items)};
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
    bytes_.resize(round_up(std::ssize(bytes_) + 1, sizeof(int64_t)));
    return part;
  }

  StropPart add_formula(const Index& index) {
    Words words;
    append_formula(index, function_.sizes, words);
    return add(words);
  }

  /// A formula that is negative if one of these is.
  StropPart add_least(const std::vector<Index>& slacks) {
    Index least = 0;
    for (const Index& slack : slacks) least = min(least, slack);
    return add_formula(least);
  }

  int64_t add_operand(StropOperandKind kind, const Index& bytes, int64_t position = 0) {
    operands_.push_back({.kind = kind, .position = position, .bytes = add_formula(bytes)});
    return std::ssize(operands_) - 1;
  }

  /// They are the first operands.
  void add_sizes() {
    for (int64_t i = 0; i < std::ssize(function_.sizes); ++i) {
      add_operand(STROP_SIZE_OPERAND, int64_t{sizeof(int64_t)}, i);
    }
  }

  int64_t add_buffer(TensorId id) {
    const Buffer& buffer = function_.buffer(id);
    const Index bytes = buffer.size * buffer.type.bytes();
    const int64_t position = position_in(function_.parameters, id);
    if (position < std::ssize(function_.parameters)) {
      const bool by_value = buffer.memory == Memory::Argument;
      return add_operand(by_value ? STROP_SCALAR_OPERAND : STROP_TENSOR_OPERAND, bytes, position);
    }
    if (!buffer.constant) return add_operand(STROP_TEMPORARY_OPERAND, bytes);
    const int64_t operand = add_operand(STROP_CONSTANT_OPERAND, bytes);
    operands_.back().contents =
        add(std::span(buffer.constant->data(), buffer.constant->size_bytes()));
    return operand;
  }

  StropPart add_arguments(const GpuEntry& entry) {
    Words arguments;
    for (const TensorId id : entry.buffers) {
      if (!buffers_.contains(id)) buffers_[id] = add_buffer(id);
      arguments.push_back(buffers_.at(id));
    }
    for (int64_t i = 0; i < std::ssize(function_.sizes); ++i) arguments.push_back(i);
    if (entry.may_fault) {
      if (!fault_) fault_ = add_operand(STROP_FAULT_OPERAND, int64_t{sizeof(int32_t)});
      arguments.push_back(*fault_);
    }
    return add(arguments);
  }

  void add_launch(const Launch& launch, const std::vector<Index>& conditions) {
    const GpuEntry& entry = entries_.at(launches_.size());
    StropLaunch row{.symbol = add(entry.symbol),
                    .condition = add_least(conditions),
                    .shared_bytes = launch.shared_bytes,
                    .arguments = add_arguments(entry)};
    std::ranges::transform(launch.grid, row.grid, [&](auto& count) { return add_formula(count); });
    std::ranges::copy(launch.block, row.block);
    launches_.push_back(row);
  }

  /// `stmt` runs if none of `conditions` is negative.
  void add_launches(const Stmt& stmt, std::vector<Index> conditions) {
    if (const auto* launch = as<Launch>(stmt)) {
      add_launch(*launch, conditions);
    } else if (const auto* branch = as<If>(stmt)) {
      conditions.push_back(branch->slack);
      add_launches(branch->then, conditions);
      conditions.back() = -branch->slack - 1;
      add_launches(branch->otherwise, conditions);
    } else if (as<Block>(stmt) != nullptr || as<Allocate>(stmt) != nullptr) {
      for_each_child(stmt, [&](const Stmt& child) { add_launches(child, conditions); });
    } else {
      throw InternalError("a GPU kernel has work outside its launches");
    }
  }

  const Function& function_;
  const std::vector<GpuEntry>& entries_;
  std::string bytes_ = std::string(sizeof(StropPlan), '\0');
  std::vector<StropOperand> operands_;
  std::vector<StropLaunch> launches_;
  std::map<TensorId, int64_t> buffers_;  ///< The operand of each.
  std::optional<int64_t> fault_;
};

}  // namespace

std::string make_launch_plan(const Function& function, const Gpu& gpu,
                             const std::vector<GpuEntry>& entries, std::string_view binary,
                             std::string_view source) {
  return PlanWriter(function, entries).write(gpu, binary, source);
}

}  // namespace strop
