#include "core/codegen/llvm/dispatch.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/ir/constant_inputs.h"

namespace strop {
namespace {

using llvm::Value;
using EmitCall = llvm::function_ref<void(const std::string&)>;

/// Symbols by the shape that they were tuned for.
using ByShape = std::map<Sizes, std::string>;
using ByThreads = std::map<int, ByShape>;

/// The kernels that fix the same sizes to the same values.
struct Family {
  Sizes fixed;
  ByThreads kernels;
};

/// In the order in which a call tries them.
std::vector<Family> families(const std::vector<SpecializedKernel>& kernels) {
  std::map<Sizes, ByThreads> by_fixed;
  for (const SpecializedKernel& kernel : kernels) {
    by_fixed[kernel.sizes][kernel.threads][kernel.tuned] = kernel.symbol;
  }
  std::vector<Family> ordered;
  ordered.reserve(by_fixed.size());
  for (auto& [fixed, members] : by_fixed) ordered.push_back({fixed, std::move(members)});
  std::ranges::sort(ordered, {}, [](const Family& family) {
    return std::pair<ptrdiff_t, const Sizes&>(-std::ssize(family.fixed), family.fixed);
  });
  return ordered;
}

class FamilyDispatcher {
 public:
  FamilyDispatcher(PublicFunction& function, const Program& program, const Family& family,
                   EmitCall emit_call)
      : function_(function),
        builder_(function.builder()),
        program_(program),
        family_(family),
        emit_call_(emit_call) {}

  void emit() const {
    const ByThreads& kernels = family_.kernels;
    Value* threads = kernels.size() > 1 ? function_.call_runtime("strop_threads") : nullptr;
    for (auto each = kernels.begin(); std::next(each) != kernels.end(); ++each) {
      const int halfway = (each->first + std::next(each)->first + 1) / 2;
      function_.when(builder_.CreateICmpSLT(threads, builder_.getInt32(halfway)),
                     [&] { call_nearest(each->second); });
    }
    call_nearest(kernels.rbegin()->second);
  }

 private:
  Value* real(int64_t value) const {
    return llvm::ConstantFP::get(builder_.getDoubleTy(), static_cast<double>(value));
  }

  Value* distance_to(const Sizes& shape) const {
    Value* product = real(1);
    for (const Var size : program_.sizes) {
      const auto tuned = shape.find(program_.name_of(size));
      if (tuned == shape.end() || family_.fixed.contains(tuned->first)) continue;
      Value* given = builder_.CreateSIToFP(
          builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, function_.size(size),
                                         builder_.getInt64(1)),
          builder_.getDoubleTy());
      Value* own = real(std::max<int64_t>(tuned->second, 1));
      Value* above = builder_.CreateFCmpOGT(given, own);
      Value* larger = builder_.CreateSelect(above, given, own);
      Value* smaller = builder_.CreateSelect(above, own, given);
      product = builder_.CreateFMul(product, builder_.CreateFDiv(larger, smaller));
    }
    return product;
  }

  void call_nearest(const ByShape& kernels) const {
    if (kernels.size() > 1) {
      Value* least = llvm::ConstantFP::getInfinity(builder_.getDoubleTy());
      Value* nearest = builder_.getInt32(0);
      for (uint32_t position = 0; const auto& [shape, symbol] : kernels) {
        Value* distance = distance_to(shape);
        Value* nearer = builder_.CreateFCmpOLE(distance, least);
        least = builder_.CreateSelect(nearer, distance, least);
        nearest = builder_.CreateSelect(nearer, builder_.getInt32(position++), nearest);
      }
      uint32_t position = 0;
      for (auto each = kernels.begin(); std::next(each) != kernels.end(); ++each) {
        function_.when(builder_.CreateICmpEQ(nearest, builder_.getInt32(position++)),
                       [&] { emit_call_(each->second); });
      }
    }
    emit_call_(kernels.rbegin()->second);
  }

  PublicFunction& function_;
  Builder& builder_;
  const Program& program_;
  const Family& family_;
  EmitCall emit_call_;
};

bool fixes_only_weights(const Program& program, const Sizes& fixed) {
  return std::ranges::all_of(program.sizes, [&](Var size) {
    return shapes_constant_input(program, size) || !fixed.contains(program.name_of(size));
  });
}

}  // namespace

void emit_dispatch(PublicFunction& function, const Program& program, const KernelSet& set,
                   EmitCall emit_call) {
  for (const Family& family : families(set.specialized)) {
    function.when(function.sizes_equal(family.fixed),
                  [&] { FamilyDispatcher(function, program, family, emit_call).emit(); });
  }
  emit_call(set.fallback);
}

Value* may_dispatch_to(PublicFunction& pack, const Program& program, const KernelSet& set,
                       const std::vector<std::string>& wanted) {
  Builder& b = pack.builder();
  const auto is_wanted = [&](const std::string& symbol) {
    return std::ranges::count(wanted, symbol) > 0;
  };
  Value* needed = b.getFalse();
  Value* reached = b.getTrue();  // No earlier family takes every call with these weights.
  for (const Family& family : families(set.specialized)) {
    Value* matches = pack.sizes_equal(family.fixed);
    if (std::ranges::any_of(set.specialized, [&](const SpecializedKernel& kernel) {
          return kernel.sizes == family.fixed && is_wanted(kernel.symbol);
        })) {
      needed = b.CreateOr(needed, b.CreateAnd(reached, matches));
    }
    if (fixes_only_weights(program, family.fixed)) {
      reached = b.CreateAnd(reached, b.CreateNot(matches));
    }
  }
  return is_wanted(set.fallback) ? b.CreateOr(needed, reached) : needed;
}

}  // namespace strop
