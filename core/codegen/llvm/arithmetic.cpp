#include "core/codegen/llvm/arithmetic.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

#include <algorithm>

#include "core/ir/constant.h"
#include "core/support/error.h"

namespace strop {
namespace {

using llvm::Value;

Value* zero_like(const Value* value) { return llvm::Constant::getNullValue(value->getType()); }

/// Whether a truncated division's remainder must move over to the divisor's sign.
Value* wrong_sign(Builder& b, Value* remainder, Value* divisor) {
  Value* zero = zero_like(remainder);
  if (remainder->getType()->isFPOrFPVectorTy()) {
    Value* differs = b.CreateXor(b.CreateFCmpOLT(remainder, zero), b.CreateFCmpOLT(divisor, zero));
    return b.CreateAnd(b.CreateFCmpONE(remainder, zero), differs);
  }
  return b.CreateAnd(b.CreateICmpNE(remainder, zero),
                     b.CreateICmpSLT(b.CreateXor(remainder, divisor), zero));
}

/// Divides 128-bit integers in a loop. Left to itself, LLVM would call a helper that the C library
/// does not have.
llvm::Function* wide_divider(llvm::Module& module, bool is_signed) {
  const char* name = is_signed ? "divide.int128" : "divide.uint128";
  if (llvm::Function* earlier = module.getFunction(name)) return earlier;
  llvm::Type* type = llvm::Type::getInt128Ty(module.getContext());
  llvm::Function* function =
      llvm::Function::Create(llvm::FunctionType::get(type, {type, type}, false),
                             llvm::GlobalValue::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->setDoesNotAccessMemory();
  Builder b(llvm::BasicBlock::Create(module.getContext(), "entry", function));
  Value* quotient = b.CreateBinOp(is_signed ? llvm::Instruction::SDiv : llvm::Instruction::UDiv,
                                  function->getArg(0), function->getArg(1));
  b.CreateRet(quotient);
  llvm::expandDivision(llvm::cast<llvm::BinaryOperator>(quotient));
  return function;
}

struct Division {
  Value* quotient;
  Value* remainder;
};

Division divide_toward_zero(Builder& b, bool is_signed, Value* x, Value* y) {
  if (x->getType()->getScalarSizeInBits() <= 64) {
    if (is_signed) return {b.CreateSDiv(x, y), b.CreateSRem(x, y)};
    return {b.CreateUDiv(x, y), b.CreateURem(x, y)};
  }
  llvm::Function* divider = wide_divider(*b.GetInsertBlock()->getModule(), is_signed);
  Value* quotient = zero_like(x);
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(x->getType())) {
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      Value* one =
          b.CreateCall(divider, {b.CreateExtractElement(x, lane), b.CreateExtractElement(y, lane)});
      quotient = b.CreateInsertElement(quotient, one, lane);
    }
  } else {
    quotient = b.CreateCall(divider, {x, y});
  }
  return {quotient, b.CreateSub(x, b.CreateMul(quotient, y))};
}

/// Floors, and never traps: neither on a zero divisor nor on the lowest value divided by -1.
Value* integer_division(Builder& b, Op op, bool is_signed, Value* x, Value* y) {
  if (!llvm::isa<llvm::Constant>(y)) y = b.CreateFreeze(y);  // Padding lanes are undefined.
  Value* zero = zero_like(x);
  Value* one = llvm::ConstantInt::get(x->getType(), 1);
  Value* by_zero = b.CreateICmpEQ(y, zero);
  Value* divisor = b.CreateSelect(by_zero, one, y);
  if (!is_signed) {
    const auto [quotient, remainder] = divide_toward_zero(b, false, x, divisor);
    return op == Op::Mod ? remainder : b.CreateSelect(by_zero, zero, quotient);
  }
  Value* negates = b.CreateICmpEQ(y, b.CreateNeg(one));
  divisor = b.CreateSelect(negates, one, divisor);
  const auto [quotient, remainder] = divide_toward_zero(b, true, x, divisor);
  Value* adjust = wrong_sign(b, remainder, divisor);
  if (op == Op::Mod) return b.CreateSelect(adjust, b.CreateAdd(remainder, divisor), remainder);
  Value* floored = b.CreateSub(quotient, b.CreateZExt(adjust, x->getType()));
  return b.CreateSelect(by_zero, zero, b.CreateSelect(negates, b.CreateNeg(x), floored));
}

Value* integer_operation(Builder& b, Op op, bool is_signed, Value* x, Value* y) {
  namespace id = llvm::Intrinsic;
  switch (op) {
    case Op::Neg: return b.CreateNeg(x);
    case Op::Not: return b.CreateNot(x);
    case Op::Add: return b.CreateAdd(x, y);
    case Op::Sub: return b.CreateSub(x, y);
    case Op::Mul: return b.CreateMul(x, y);
    case Op::Div:
    case Op::Mod: return integer_division(b, op, is_signed, x, y);
    case Op::Min: return b.CreateBinaryIntrinsic(is_signed ? id::smin : id::umin, x, y);
    case Op::Max: return b.CreateBinaryIntrinsic(is_signed ? id::smax : id::umax, x, y);
    case Op::Equal: return b.CreateICmpEQ(x, y);
    case Op::NotEqual: return b.CreateICmpNE(x, y);
    case Op::Less: return is_signed ? b.CreateICmpSLT(x, y) : b.CreateICmpULT(x, y);
    case Op::LessEqual: return is_signed ? b.CreateICmpSLE(x, y) : b.CreateICmpULE(x, y);
    case Op::And: return b.CreateLogicalAnd(x, y);
    case Op::Or: return b.CreateLogicalOr(x, y);
    default: throw InternalError("no code for this operation on integers");
  }
}

/// Lets a product and a sum become one fused multiply-add. No other liberty is taken.
Value* contractible(Value* value) {
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
    instruction->setHasAllowContract(true);
  }
  return value;
}

/// The select is one instruction, which passes on a NaN in `y`. One in `x` sets every bit.
Value* float_extremum(Builder& b, Value* x_wins, Value* x, Value* y) {
  llvm::Type* type = x->getType();
  llvm::Type* bits = type->getWithNewType(b.getIntNTy(type->getScalarSizeInBits()));
  Value* winner = b.CreateBitCast(b.CreateSelect(x_wins, x, y), bits);
  return b.CreateBitCast(b.CreateOr(winner, b.CreateSExt(b.CreateFCmpUNO(x, x), bits)), type);
}

Value* float_operation(Builder& b, Op op, Value* x, Value* y) {
  switch (op) {
    case Op::Neg: return b.CreateFNeg(x);
    case Op::Add: return contractible(b.CreateFAdd(x, y));
    case Op::Sub: return contractible(b.CreateFSub(x, y));
    case Op::Mul: return contractible(b.CreateFMul(x, y));
    case Op::Div: return b.CreateFDiv(x, y);
    case Op::Mod: {
      Value* remainder = b.CreateFRem(x, y);
      return b.CreateSelect(wrong_sign(b, remainder, y), b.CreateFAdd(remainder, y), remainder);
    }
    case Op::Min: return float_extremum(b, b.CreateFCmpOLT(x, y), x, y);
    case Op::Max: return float_extremum(b, b.CreateFCmpOGT(x, y), x, y);
    case Op::Equal: return b.CreateFCmpOEQ(x, y);
    case Op::NotEqual: return b.CreateFCmpUNE(x, y);
    case Op::Less: return b.CreateFCmpOLT(x, y);
    case Op::LessEqual: return b.CreateFCmpOLE(x, y);
    default: throw InternalError("no code for this operation on floats");
  }
}

}  // namespace

llvm::Type* register_type(Builder& builder, Type type) {
  if (!type.is_float() || type.bits == 16) return builder.getIntNTy(raw_type(type).bits);
  return type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

llvm::Type* memory_type(Builder& builder, Type type) {
  return type.is_bool() ? builder.getInt8Ty() : register_type(builder, type);
}

bool is_vector(const llvm::Value* value) { return value->getType()->isVectorTy(); }

void match_shapes(Builder& builder, std::vector<llvm::Value*>& values) {
  const auto vector = std::ranges::find_if(values, is_vector);
  if (vector == values.end()) return;
  const auto lanes = llvm::cast<llvm::VectorType>((*vector)->getType())->getElementCount();
  for (Value*& value : values) {
    if (!is_vector(value)) value = builder.CreateVectorSplat(lanes, value);
  }
}

llvm::Value* emit_constant(Builder& builder, const Expr& constant) {
  llvm::Type* type = register_type(builder, constant->type);
  if (type->isFloatingPointTy()) return llvm::ConstantFP::get(type, constant->real);
  return llvm::ConstantInt::get(type, constant_value(constant)->bits(), constant->type.is_signed());
}

llvm::Value* emit_operation(Builder& builder, Op op, Type type,
                            std::vector<llvm::Value*> operands) {
  match_shapes(builder, operands);
  if (op == Op::Select) return builder.CreateSelect(operands[0], operands[1], operands[2]);
  if (type.is_float()) return float_operation(builder, op, operands.front(), operands.back());
  return integer_operation(builder, op, type.is_signed(), operands.front(), operands.back());
}

}  // namespace strop
