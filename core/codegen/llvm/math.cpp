#include "core/codegen/llvm/math.h"

#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>
#include <numbers>

namespace strop {
namespace {

using llvm::Value;
namespace id = llvm::Intrinsic;

constexpr auto kIntrinsics = std::to_array<std::pair<std::string_view, id::ID>>({
    {"ceil", id::ceil},
    {"copysign", id::copysign},
    {"fabs", id::fabs},
    {"floor", id::floor},
    {"fma", id::fma},
    {"fmax", id::maxnum},
    {"fmin", id::minnum},
    {"rint", id::rint},
    {"round", id::round},
    {"sqrt", id::sqrt},
    {"trunc", id::trunc},
});

Value* real_like(const Value* value, double real) {
  return llvm::ConstantFP::get(value->getType(), real);
}

Value* multiply_add(Builder& b, Value* x, Value* y, Value* z) {
  return b.CreateIntrinsic(id::fmuladd, {x->getType()}, {x, y, z});
}

Value* call_libm(Builder& b, std::string_view name, const std::vector<Value*>& arguments) {
  llvm::Type* type = arguments.front()->getType();
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    Value* result = llvm::PoisonValue::get(vector);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      std::vector<Value*> scalars = arguments;
      for (Value*& scalar : scalars) scalar = b.CreateExtractElement(scalar, lane);
      result = b.CreateInsertElement(result, call_libm(b, name, scalars), lane);
    }
    return result;
  }
  const std::vector<llvm::Type*> parameters(arguments.size(), type);
  llvm::CallInst* call = b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                                          std::string(name) + (type->isFloatTy() ? "f" : ""),
                                          llvm::FunctionType::get(type, parameters, false)),
                                      arguments);
  // No kernel reads errno, so the call may be hoisted or dropped.
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

/// exp(x) = 2^n exp(r), where n is the integer nearest to x / ln 2, so that |r| <= ln 2 / 2.
Value* exp_float32(Builder& b, Value* x) {
  // Beyond these it is 0 or infinity anyway. A NaN fails both tests and passes through.
  Value* lowest = real_like(x, -104);
  Value* highest = real_like(x, 89);
  x = b.CreateSelect(b.CreateFCmpOGT(lowest, x), lowest, x);
  x = b.CreateSelect(b.CreateFCmpOLT(highest, x), highest, x);

  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  Value* rounder = real_like(x, 0x1.8p23);
  Value* shifted = multiply_add(b, x, real_like(x, std::numbers::log2e), rounder);
  Value* n = b.CreateFSub(shifted, rounder);

  // The first part of ln 2 is short enough for its product with n to be exact.
  constexpr double kLn2Head = 0x1.62e4p-1;
  Value* r = multiply_add(b, n, real_like(x, -kLn2Head), x);
  r = multiply_add(b, n, real_like(x, kLn2Head - std::numbers::ln2), r);

  // Taylor's series to r^7 leaves a tenth of an ULP.
  Value* series = real_like(x, 1.0 / 5040);
  for (const double factorial : {720, 120, 24, 6, 2, 1, 1}) {
    series = multiply_add(b, series, r, real_like(x, 1 / factorial));
  }

  // 2^n in two halves, as n goes past both ends of the exponent's range.
  llvm::Type* integers = x->getType()->getWithNewType(b.getInt32Ty());
  const auto power_of_two = [&](Value* exponent) {
    Value* biased = b.CreateAdd(exponent, llvm::ConstantInt::get(integers, 127));
    return b.CreateBitCast(b.CreateShl(biased, 23), x->getType());
  };
  Value* exponent =
      b.CreateSub(b.CreateBitCast(shifted, integers), b.CreateBitCast(rounder, integers));
  Value* half = b.CreateAShr(exponent, 1);
  return b.CreateFMul(b.CreateFMul(series, power_of_two(half)),
                      power_of_two(b.CreateSub(exponent, half)));
}

Value* exp(Builder& b, Value* x) {
  return x->getType()->getScalarType()->isFloatTy() ? exp_float32(b, x) : call_libm(b, "exp", {x});
}

/// Takes exp of -|x| alone, which cannot overflow.
Value* sigmoid(Builder& b, Value* x) {
  Value* one = real_like(x, 1);
  Value* small = exp(b, b.CreateFNeg(b.CreateUnaryIntrinsic(id::fabs, x)));
  Value* numerator = b.CreateSelect(b.CreateFCmpOLT(x, real_like(x, 0)), small, one);
  return b.CreateFDiv(numerator, b.CreateFAdd(one, small));
}

Value* sign(Builder& b, Value* x) {
  Value* zero = real_like(x, 0);
  Value* unit = b.CreateBinaryIntrinsic(id::copysign, real_like(x, 1), x);
  return b.CreateSelect(b.CreateFCmpONE(x, zero), unit, b.CreateFAdd(x, zero));
}

}  // namespace

llvm::Value* emit_builtin(Builder& builder, const Builtin& builtin,
                          std::vector<llvm::Value*> arguments) {
  match_shapes(builder, arguments);
  Value* x = arguments.front();
  for (const auto& [name, intrinsic] : kIntrinsics) {
    if (name == builtin.name) return builder.CreateIntrinsic(intrinsic, {x->getType()}, arguments);
  }
  if (builtin.name == "exp") return exp(builder, x);
  if (builtin.name == "sigmoid") return sigmoid(builder, x);
  if (builtin.name == "sign") return sign(builder, x);
  if (builtin.name == "rsqrt") {
    return builder.CreateFDiv(real_like(x, 1), builder.CreateUnaryIntrinsic(id::sqrt, x));
  }
  return call_libm(builder, builtin.name, arguments);
}

}  // namespace strop
