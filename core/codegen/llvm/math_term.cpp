#include "core/codegen/llvm/math_term.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include <array>
#include <iterator>
#include <utility>

namespace strop::math {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

Term model_of(const Term& x, const Term& y) { return x.is_literal() ? y : x; }

bool holds_floats(const Term& x, const Term& y) {
  return model_of(x, y).value()->getType()->isFPOrFPVectorTy();
}

Term binary(Instruction::BinaryOps operation, const Term& x, const Term& y) {
  const Term model = model_of(x, y);
  return model.with(
      model.builder().CreateBinOp(operation, x.value_like(model), y.value_like(model)));
}

Term compare(CmpInst::Predicate relation, const Term& x, const Term& y) {
  const Term model = model_of(x, y);
  return model.with(model.builder().CreateCmp(relation, x.value_like(model), y.value_like(model)));
}

Term convert(Instruction::CastOps operation, const Term& x, llvm::Type* element) {
  llvm::Type* type = x.value()->getType()->getWithNewType(element);
  return x.with(x.builder().CreateCast(operation, x.value(), type));
}

unsigned width_of(const Term& x) { return x.value()->getType()->getScalarSizeInBits(); }

llvm::Type* float_as_wide_as(const Term& bits) {
  return width_of(bits) == 32 ? bits.builder().getFloatTy() : bits.builder().getDoubleTy();
}

/// Lanes that are switched off may be undefined, and to branch on that would be too.
llvm::Value* in_every_lane(const Term& condition) {
  llvm::Value* defined = condition.builder().CreateFreeze(condition.value());
  return defined->getType()->isVectorTy() ? condition.builder().CreateAndReduce(defined) : defined;
}

}  // namespace

bool Term::is_float32() const { return value_->getType()->getScalarType()->isFloatTy(); }

llvm::Value* Term::value_like(const Term& model) const {
  if (!is_literal()) return value_;
  llvm::Type* type = model.value_->getType();
  if (type->isFPOrFPVectorTy()) return llvm::ConstantFP::get(type, literal_);
  return llvm::ConstantInt::getSigned(type, static_cast<int64_t>(literal_));
}

Term operator+(const Term& x, const Term& y) {
  return binary(holds_floats(x, y) ? Instruction::FAdd : Instruction::Add, x, y);
}

Term operator-(const Term& x, const Term& y) {
  return binary(holds_floats(x, y) ? Instruction::FSub : Instruction::Sub, x, y);
}

Term operator==(const Term& x, const Term& y) {
  return compare(holds_floats(x, y) ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ, x, y);
}

Term operator!=(const Term& x, const Term& y) {
  return compare(holds_floats(x, y) ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE, x, y);
}

Term operator-(const Term& x) { return x.with(x.builder().CreateFNeg(x.value())); }
Term operator*(const Term& x, const Term& y) { return binary(Instruction::FMul, x, y); }
Term operator/(const Term& x, const Term& y) { return binary(Instruction::FDiv, x, y); }
Term operator<(const Term& x, const Term& y) { return compare(CmpInst::FCMP_OLT, x, y); }

Term operator&(const Term& x, const Term& y) { return binary(Instruction::And, x, y); }
Term operator|(const Term& x, const Term& y) { return binary(Instruction::Or, x, y); }
Term operator^(const Term& x, const Term& y) { return binary(Instruction::Xor, x, y); }
Term operator<<(const Term& x, int places) { return binary(Instruction::Shl, x, places); }
Term operator>>(const Term& x, int places) { return binary(Instruction::AShr, x, places); }

Term to_bits(const Term& x) {
  return convert(Instruction::BitCast, x, x.builder().getIntNTy(width_of(x)));
}

Term from_bits(const Term& bits) {
  return convert(Instruction::BitCast, bits, float_as_wide_as(bits));
}

Term from_integer(const Term& bits) {
  return convert(Instruction::SIToFP, bits, float_as_wide_as(bits));
}

Term to_float32(const Term& x) {
  return convert(Instruction::FPTrunc, x, x.builder().getFloatTy());
}

Term to_float64(const Term& x) { return convert(Instruction::FPExt, x, x.builder().getDoubleTy()); }

Term intrinsic(std::string_view name, std::span<const Term> operands) {
  const Term model = *std::ranges::find(operands, false, &Term::is_literal);
  std::vector<llvm::Value*> values;
  for (const Term& operand : operands) values.push_back(operand.value_like(model));
  const llvm::Intrinsic::ID id = llvm::Function::lookupIntrinsicID("llvm." + std::string(name));
  return model.with(model.builder().CreateIntrinsic(id, {model.value()->getType()}, values));
}

Term fabs(const Term& x) { return intrinsic("fabs", std::array{x}); }

Term copysign(const Term& magnitude, const Term& sign) {
  return intrinsic("copysign", std::array{magnitude, sign});
}

// LLVM's own `fmuladd` would be fused when it is folded, whatever the instruction set.
Term multiply_add(const Term& x, const Term& y, const Term& z) {
  return model_of(x, y).isa().fma ? intrinsic("fma", std::array{x, y, z}) : (x * y) + z;
}

Term polynomial(const Term& x, std::initializer_list<double> coefficients) {
  auto next = std::rbegin(coefficients);
  Term sum = *next;
  while (++next != std::rend(coefficients)) sum = multiply_add(sum, x, *next);
  return sum;
}

Term select(const Term& condition, const Term& if_true, const Term& if_false) {
  const Term model = model_of(if_true, if_false);
  return model.with(model.builder().CreateSelect(condition.value(), if_true.value_like(model),
                                                 if_false.value_like(model)));
}

Term shortcut(const Term& applies, const std::function<Term()>& quick,
              const std::function<Term()>& general) {
  llvm::IRBuilderBase& b = applies.builder();
  llvm::BasicBlock* before = b.GetInsertBlock();
  auto* after = llvm::BasicBlock::Create(b.getContext(), "joined", before->getParent(),
                                         before->getNextNode());
  auto* usual = llvm::BasicBlock::Create(b.getContext(), "usual", before->getParent(), after);
  auto* rare = llvm::BasicBlock::Create(b.getContext(), "rare", before->getParent());
  b.CreateCondBr(in_every_lane(applies), usual, rare,
                 llvm::MDBuilder(b.getContext()).createLikelyBranchWeights());

  const auto emit_arm = [&](llvm::BasicBlock* start, const std::function<Term()>& arm) {
    b.SetInsertPoint(start);
    llvm::Value* value = arm().value();
    return std::pair(value, b.CreateBr(after)->getParent());
  };
  const std::array arms{emit_arm(usual, quick), emit_arm(rare, general)};

  b.SetInsertPoint(after);
  llvm::PHINode* result = b.CreatePHI(arms[0].first->getType(), arms.size());
  for (const auto& [value, end] : arms) result->addIncoming(value, end);
  return applies.with(result);
}

Term select_rarely(const Term& condition, const std::function<Term()>& if_true,
                   const Term& if_false) {
  return shortcut(
      condition.with(condition.builder().CreateNot(condition.value())), [&] { return if_false; },
      [&] { return select(condition, if_true(), if_false); });
}

}  // namespace strop::math
