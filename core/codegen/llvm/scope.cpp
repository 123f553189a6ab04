#include "core/codegen/llvm/scope.h"

#include <cstdlib>

#include "core/runtime/abi.h"

namespace strop {
namespace {

using llvm::Value;

/// The constant vector 0, step, 2 * step...
Value* ramp(llvm::IntegerType* type, int width, int64_t step) {
  std::vector<llvm::Constant*> values;
  values.reserve(width);
  for (int lane = 0; lane < width; ++lane) {
    values.push_back(llvm::ConstantInt::getSigned(type, lane * step));
  }
  return llvm::ConstantVector::get(values);
}

Op operation(Atom::Kind kind) {
  switch (kind) {
    case Atom::Kind::Quotient: return Op::Div;
    case Atom::Kind::Remainder: return Op::Mod;
    case Atom::Kind::Min: return Op::Min;
    case Atom::Kind::Max: return Op::Max;
    default: return Op::Mul;
  }
}

Value* apply(Builder& builder, Op op, Value* a, Value* b) {
  return emit_operation(builder, op, Type::int64(), {a, b});
}

Value* emit_atom(const Scope& scope, const Atom& atom) {
  Builder& builder = scope.builder;
  if (atom.is_variable()) {
    const bool is_lane = scope.lanes && scope.lanes->var == atom.var;
    return is_lane ? ramp(builder.getInt64Ty(), scope.lanes->width, 1) : scope.vars.at(atom.var);
  }
  Value* left = scope.index(atom.left());
  const auto divisor = static_cast<uint64_t>(atom.right().as_constant().value_or(0));
  if (llvm::isPowerOf2_64(divisor)) {
    if (atom.kind == Atom::Kind::Quotient) return builder.CreateAShr(left, llvm::Log2_64(divisor));
    if (atom.kind == Atom::Kind::Remainder) return builder.CreateAnd(left, divisor - 1);
  }
  return apply(builder, operation(atom.kind), left, scope.index(atom.right()));
}

}  // namespace

Value* Scope::index(const Index& index) const {
  // The constant goes last, so that the copies of an unrolled loop share all the rest.
  Value* sum = nullptr;
  const auto add = [&](Value* term) {
    sum = sum == nullptr ? term : apply(builder, Op::Add, sum, term);
  };
  for (const auto& [atom, coefficient] : index.terms()) {
    Value* term = emit_atom(*this, atom);
    add(coefficient == 1 ? term : apply(builder, Op::Mul, term, builder.getInt64(coefficient)));
  }
  if (sum == nullptr || index.constant() != 0) add(builder.getInt64(index.constant()));
  return sum;
}

Value* Scope::index_at(const Index& index, int lane) const {
  return this->index(lanes ? substitute(index, {{lanes->var, lane}}) : index);
}

Value* Scope::condition(const Index& slack) const {
  constexpr int64_t kFar = int64_t{1} << 30;
  const std::optional<int64_t> step = varies(slack) ? slack.stride(lanes->var) : std::nullopt;
  if (!step || std::abs(*step) >= kFar / lanes->width) {
    return apply(builder, Op::LessEqual, builder.getInt64(0), index(slack));
  }
  // Clamped, the first lane's value decides the same, and compares in half as many registers.
  Value* first = apply(builder, Op::Min, index_at(slack, 0), builder.getInt64(kFar));
  first = builder.CreateTrunc(apply(builder, Op::Max, first, builder.getInt64(-kFar)),
                              builder.getInt32Ty());
  return emit_operation(builder, Op::LessEqual, Type::int32(),
                        {ramp(builder.getInt32Ty(), lanes->width, -*step), first});
}

Value* Scope::address(TensorId buffer, Value* offset) const {
  // Not `inbounds`: masked lanes and prefetches may point anywhere.
  return builder.CreateGEP(memory_type(builder, function.buffer(buffer).type), buffers.at(buffer),
                           offset);
}

Value* Scope::both(Value* a, Value* b) const {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  return emit_operation(builder, Op::And, Type::boolean(), {a, b});
}

Value* Scope::active_lanes(Value* guard) const {
  std::vector<llvm::Constant*> counted;
  counted.reserve(lanes->width);
  for (int lane = 0; lane < lanes->width; ++lane) {
    counted.push_back(builder.getInt1(lane < lanes->count));
  }
  return both(both(llvm::ConstantVector::get(counted), lanes->mask), guard);
}

void Scope::fault(Value* guard) const {
  if (guard == nullptr) guard = builder.getTrue();
  if (is_vector(guard)) guard = builder.CreateOrReduce(active_lanes(guard));
  Value* earlier = builder.CreateLoad(builder.getInt32Ty(), status);
  builder.CreateStore(builder.CreateSelect(guard, builder.getInt32(STROP_OUT_OF_RANGE), earlier),
                      status);
}

}  // namespace strop
