#include "core/codegen/llvm/casts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/codegen/llvm/short_floats.h"

namespace strop {
namespace {

using llvm::Value;

constexpr int kDoubleDigits = std::numeric_limits<double>::digits;

Value* real_like(const Value* shape, double value) {
  return llvm::ConstantFP::get(shape->getType(), value);
}

Value* times_power_of_two(Builder& b, Value* value, int exponent) {
  return exponent == 0 ? value : b.CreateFMul(value, real_like(value, std::ldexp(1.0, exponent)));
}

Value* integer_to_integer(Builder& b, Type from, Type to, Value* value, int exponent) {
  llvm::Type* result = shaped_like(value, register_type(b, to));
  // LLVM leaves a shift by the whole width undefined.
  if (exponent >= to.bits || (-exponent >= from.bits && !from.is_signed())) {
    return llvm::Constant::getNullValue(result);
  }
  if (exponent < 0) {
    const int shift = std::min(-exponent, from.bits - 1);
    value = from.is_signed() ? b.CreateAShr(value, shift) : b.CreateLShr(value, shift);
  }
  value = b.CreateIntCast(value, result, from.is_signed());
  return exponent > 0 ? b.CreateShl(value, exponent) : value;
}

/// The float64 of an integer's leading `digits`, of which the last is set if any others are. A
/// float of at least two digits fewer then rounds as it would have from the whole.
Value* leading_digits(Builder& b, Type from, Value* value, int digits) {
  llvm::Type* type = value->getType();
  llvm::Type* words = shaped_like(value, b.getInt64Ty());
  llvm::Type* doubles = shaped_like(value, b.getDoubleTy());
  Value* magnitude =
      from.is_signed() ? b.CreateBinaryIntrinsic(llvm::Intrinsic::abs, value, b.getFalse()) : value;
  Value* zeros = b.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, magnitude, b.getFalse());
  Value* cut = b.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat,
                                       llvm::ConstantInt::get(words, from.bits - digits),
                                       b.CreateTrunc(zeros, words));
  Value* shift = b.CreateZExt(cut, type);
  Value* kept = b.CreateLShr(magnitude, shift);
  Value* lost = b.CreateICmpNE(b.CreateShl(kept, shift), magnitude);
  Value* odd = b.CreateOr(b.CreateTrunc(kept, words), b.CreateZExt(lost, words));

  Value* biased = b.CreateAdd(cut, llvm::ConstantInt::get(words, 1023));
  Value* unit = b.CreateBitCast(b.CreateShl(biased, kDoubleDigits - 1), doubles);
  Value* result = b.CreateFMul(b.CreateSIToFP(odd, doubles), unit);
  return from.is_signed() ? b.CreateSelect(b.CreateIsNeg(value), b.CreateFNeg(result), result)
                          : result;
}

/// A float32 or a float64 that rounds to `to` as the integer itself does.
Value* integer_to_float(Builder& b, Type from, Type to, Value* value) {
  if (from.bits > 64 && to == Type::float64()) return leading_digits(b, from, value, 63);
  if (from.bits > 64 || (from.bits == 64 && to.bits == 16)) {
    return leading_digits(b, from, value, kDoubleDigits);
  }
  if (to.bits == 16) to = from.bits <= 16 ? Type::float32() : Type::float64();
  llvm::Type* result = shaped_like(value, register_type(b, to));
  return from.is_signed() ? b.CreateSIToFP(value, result) : b.CreateUIToFP(value, result);
}

Value* float_to_float(Builder& b, const Isa& isa, Type to, Value* value) {
  if (to.bits == 16) return round_to_short_float(b, isa, to, value);
  Value* result = b.CreateFPCast(value, shaped_like(value, register_type(b, to)));
  // LLVM would move a product into float32, and then fuse this rounding away.
  return llvm::isa<llvm::FPTruncInst>(result) ? b.CreateArithmeticFence(result, result->getType())
                                              : result;
}

/// A float64 as a 128-bit integer, a word at a time. Undefined if it is out of range.
Value* truncate_to_two_words(Builder& b, Value* value) {
  llvm::Type* words = shaped_like(value, b.getInt64Ty());
  llvm::Type* result = shaped_like(value, b.getInt128Ty());
  Value* magnitude = b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value);
  Value* high = b.CreateFPToUI(times_power_of_two(b, magnitude, -64), words);
  Value* taken = times_power_of_two(b, b.CreateUIToFP(high, value->getType()), 64);
  Value* low = b.CreateFPToUI(b.CreateFSub(magnitude, taken), words);
  Value* whole = b.CreateOr(b.CreateShl(b.CreateZExt(high, result), 64), b.CreateZExt(low, result));
  return b.CreateSelect(b.CreateFCmpOLT(value, real_like(value, 0)), b.CreateNeg(whole), whole);
}

/// LLVM's own saturating conversion goes lane by lane on x86.
Value* float_to_integer(Builder& b, Type to, Value* value, int exponent) {
  llvm::Type* result = shaped_like(value, register_type(b, to));
  if (to.bits > 64) value = b.CreateFPCast(value, shaped_like(value, b.getDoubleTy()));
  value = times_power_of_two(b, value, exponent);

  const bool is_signed = to.is_signed();
  const double end = std::ldexp(1.0, is_signed ? to.bits - 1 : to.bits);
  const llvm::APInt highest =
      is_signed ? llvm::APInt::getSignedMaxValue(to.bits) : llvm::APInt::getMaxValue(to.bits);
  Value* inside = nullptr;
  if (to.bits > 64) {
    inside = truncate_to_two_words(b, value);
  } else {
    inside = is_signed ? b.CreateFPToSI(value, result) : b.CreateFPToUI(value, result);
  }
  Value* under = b.CreateSelect(b.CreateFCmpUNO(value, value), llvm::Constant::getNullValue(result),
                                llvm::ConstantInt::get(result, ~highest));
  Value* not_over =
      b.CreateSelect(b.CreateFCmpOGT(value, real_like(value, is_signed ? -end : 0)), inside, under);
  return b.CreateSelect(b.CreateFCmpOGE(value, real_like(value, end)),
                        llvm::ConstantInt::get(result, highest), not_over);
}

}  // namespace

llvm::Value* emit_cast(Builder& builder, const Isa& isa, Type from, Type to, llvm::Value* value,
                       int exponent) {
  if (from.is_float() && from.bits == 16) {
    value = widen_short_float(builder, isa, from, value);
    from = Type::float32();
  }
  if (to.is_bool()) {
    Value* zero = llvm::Constant::getNullValue(value->getType());
    return emit_operation(builder, Op::NotEqual, from, {value, zero});
  }
  if (!to.is_float()) {
    return from.is_float() ? float_to_integer(builder, to, value, exponent)
                           : integer_to_integer(builder, from, to, value, exponent);
  }
  if (!from.is_float()) value = integer_to_float(builder, from, to, value);
  return float_to_float(builder, isa, to, times_power_of_two(builder, value, exponent));
}

}  // namespace strop
