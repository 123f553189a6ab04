#include "core/codegen/llvm/short_floats.h"

#include <bit>

namespace strop {
namespace {

using llvm::Value;

constexpr uint32_t kInfinity = 0x7F80'0000;  ///< As a float32.
constexpr uint32_t kHalfInfinity = 0x7C00;
constexpr uint32_t kHalfSign = 0x8000;
constexpr int kHalfCut = 13;  ///< The digits that float32 has and float16 lacks.

/// The difference of the two exponents' biases, in its place in a float32.
constexpr uint32_t kRebias = (127 - 15) << 23;

constexpr float kLeastNormalHalf = 0x1p-14F;

Value* like(const Value* shape, uint32_t value) {
  return llvm::ConstantInt::get(shape->getType(), value);
}

Value* as_float(Builder& b, Value* bits) {
  return b.CreateBitCast(bits, shaped_like(bits, b.getFloatTy()));
}

Value* as_bits(Builder& b, Value* value) {
  return b.CreateBitCast(value, shaped_like(value, b.getInt32Ty()));
}

Value* is_below(Builder& b, Value* bits, uint32_t limit) {
  return b.CreateICmpSLT(bits, like(bits, limit));
}

/// Drops that many low bits, to nearest even.
Value* shift_to_nearest(Builder& b, Value* bits, int cut) {
  Value* is_odd = b.CreateAnd(b.CreateLShr(bits, cut), 1);
  Value* under_half = like(bits, (1U << (cut - 1)) - 1);
  return b.CreateLShr(b.CreateAdd(b.CreateAdd(bits, under_half), is_odd), cut);
}

/// Keeps LLVM from moving arithmetic into its `half` type, where it goes lane by lane.
Value* fenced(Builder& b, Value* value) {
  if (llvm::isa<llvm::Constant>(value)) return value;
  return b.CreateArithmeticFence(value, value->getType());
}

/// No float32 here is subnormal, as those are slow.
Value* widen_float16_by_hand(Builder& b, Value* bits) {
  Value* magnitude = b.CreateAnd(bits, kHalfSign - 1);
  Value* normal = b.CreateAdd(b.CreateShl(magnitude, kHalfCut), like(bits, kRebias));
  Value* special = b.CreateOr(normal, kInfinity);
  // This reads a subnormal as if it had a hidden digit, and takes that away.
  Value* too_large = as_float(b, b.CreateAdd(normal, like(bits, 1U << 23)));
  Value* subnormal = as_bits(
      b, b.CreateFSub(too_large, llvm::ConstantFP::get(too_large->getType(), kLeastNormalHalf)));

  Value* result = b.CreateSelect(is_below(b, magnitude, kHalfInfinity), normal, special);
  result = b.CreateSelect(is_below(b, magnitude, 1U << 10), subnormal, result);
  return as_float(b, b.CreateOr(result, b.CreateShl(b.CreateAnd(bits, kHalfSign), 16)));
}

Value* round_to_float16_by_hand(Builder& b, Value* bits) {
  Value* magnitude = b.CreateAnd(bits, 0x7FFF'FFFF);
  Value* normal = shift_to_nearest(b, b.CreateSub(magnitude, like(bits, kRebias)), kHalfCut);
  Value* special = b.CreateSelect(is_below(b, magnitude, kInfinity + 1), like(bits, kHalfInfinity),
                                  like(bits, kHalfInfinity | 0x200));
  // The last digit of 0.5 is worth the least float16, so the addition rounds as is needed.
  Value* one_half = like(bits, std::bit_cast<uint32_t>(0.5F));
  Value* subnormal = b.CreateSub(
      as_bits(b, b.CreateFAdd(as_float(b, magnitude), as_float(b, one_half))), one_half);

  Value* result =
      b.CreateSelect(is_below(b, magnitude, std::bit_cast<uint32_t>(0x1p16F)), normal, special);
  result = b.CreateSelect(is_below(b, magnitude, std::bit_cast<uint32_t>(kLeastNormalHalf)),
                          subnormal, result);
  return b.CreateOr(result, b.CreateAnd(b.CreateLShr(bits, 16), kHalfSign));
}

/// Rounding could carry a NaN's payload into its sign, or cut all of it off.
Value* round_to_bfloat16(Builder& b, Value* value) {
  Value* bits = as_bits(b, value);
  Value* quiet_nan = b.CreateOr(b.CreateLShr(bits, 16), 0x40);
  return b.CreateSelect(b.CreateFCmpUNO(value, value), quiet_nan, shift_to_nearest(b, bits, 16));
}

/// The float32 toward zero from a float64, with its last digit set if any were lost. A narrower
/// float then rounds as it would have from the whole.
Value* round_to_odd(Builder& b, Value* value) {
  Value* nearest = b.CreateFPTrunc(value, shaped_like(value, b.getFloatTy()));
  Value* back = b.CreateFPExt(nearest, value->getType());
  Value* bits = as_bits(b, nearest);
  Value* went_outward = b.CreateFCmpOGT(b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, back),
                                        b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value));
  Value* truncated = b.CreateSub(bits, b.CreateZExt(went_outward, bits->getType()));
  Value* is_inexact = b.CreateZExt(b.CreateFCmpONE(back, value), bits->getType());
  return as_float(b, b.CreateOr(truncated, is_inexact));
}

}  // namespace

llvm::Value* widen_short_float(Builder& builder, const Isa& isa, Type type, llvm::Value* bits) {
  if (type == Type::float16() && isa.converts_float16) {
    Value* half = builder.CreateBitCast(bits, shaped_like(bits, builder.getHalfTy()));
    return fenced(builder, builder.CreateFPExt(half, shaped_like(bits, builder.getFloatTy())));
  }
  Value* word = builder.CreateZExt(bits, shaped_like(bits, builder.getInt32Ty()));
  if (type == Type::float16()) return widen_float16_by_hand(builder, word);
  return as_float(builder, builder.CreateShl(word, 16));
}

llvm::Value* round_to_short_float(Builder& builder, const Isa& isa, Type type, llvm::Value* value) {
  if (value->getType()->getScalarType()->isDoubleTy()) value = round_to_odd(builder, value);
  llvm::Type* result = shaped_like(value, builder.getInt16Ty());
  if (type == Type::bfloat16())
    return builder.CreateTrunc(round_to_bfloat16(builder, value), result);
  if (!isa.converts_float16) {
    return builder.CreateTrunc(round_to_float16_by_hand(builder, as_bits(builder, value)), result);
  }
  Value* half =
      builder.CreateFPTrunc(fenced(builder, value), shaped_like(value, builder.getHalfTy()));
  return builder.CreateBitCast(half, result);
}

}  // namespace strop
