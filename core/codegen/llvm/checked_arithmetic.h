#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>
#include <utility>

#include "core/ir/program.h"

namespace strop {

/// Evaluates indices of size symbols, and notes whether any step leaves 64 bits.
class CheckedArithmetic {
 public:
  CheckedArithmetic(llvm::IRBuilder<>& builder, std::map<Var, llvm::Value*> sizes)
      : builder_(builder), sizes_(std::move(sizes)), overflowed_(builder.getFalse()) {}

  llvm::Value* overflowed() const { return overflowed_; }

  llvm::Value* evaluate(const Index& index) {
    llvm::Value* sum = builder_.getInt64(index.constant());
    for (const Index::Term& term : index.terms()) {
      llvm::Value* product = multiply(evaluate(term.atom), builder_.getInt64(term.coefficient));
      sum = add(sum, product);
    }
    return sum;
  }

  llvm::Value* add(llvm::Value* left, llvm::Value* right) {
    return checked(llvm::Intrinsic::sadd_with_overflow, left, right);
  }

  /// Whether the tensor has elements. The strides of an empty one must not overflow either.
  llvm::Value* measure(const Tensor& tensor) {
    llvm::Value* bytes = builder_.getInt64(tensor.type.bytes());
    llvm::Value* has_elements = builder_.getTrue();
    for (const Index& dimension : tensor.shape) {
      llvm::Value* extent = evaluate(dimension);
      bytes = multiply(bytes, at_least_one(extent));
      has_elements = builder_.CreateAnd(has_elements, is_positive(extent));
    }
    return has_elements;
  }

 private:
  llvm::Value* evaluate(const Atom& atom) {
    if (atom.is_variable()) return sizes_.at(atom.var);
    llvm::Value* left = evaluate(atom.left());
    llvm::Value* right = evaluate(atom.right());
    switch (atom.kind) {
      case Atom::Kind::Min:
        return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, left, right);
      case Atom::Kind::Max:
        return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, left, right);
      case Atom::Kind::Quotient: return divide(left, right).quotient;
      case Atom::Kind::Remainder: return divide(left, right).remainder;
      default: return multiply(left, right);
    }
  }

  struct Division {
    llvm::Value* quotient;
    llvm::Value* remainder;
  };

  /// As floor_div and floor_mod.
  Division divide(llvm::Value* dividend, llvm::Value* divisor) {
    llvm::Value* zero = builder_.getInt64(0);
    llvm::Value* safe_divisor = at_least_one(divisor);
    llvm::Value* remainder = builder_.CreateSRem(dividend, safe_divisor);
    llvm::Value* minus_one_if_negative = builder_.CreateAShr(remainder, 63);
    llvm::Value* quotient =
        builder_.CreateAdd(builder_.CreateSDiv(dividend, safe_divisor), minus_one_if_negative);
    return {builder_.CreateSelect(is_positive(divisor), quotient, zero),
            builder_.CreateAdd(remainder, builder_.CreateAnd(safe_divisor, minus_one_if_negative))};
  }

  llvm::Value* is_positive(llvm::Value* value) {
    return builder_.CreateICmpSGT(value, builder_.getInt64(0));
  }

  llvm::Value* at_least_one(llvm::Value* value) {
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, builder_.getInt64(1));
  }

  llvm::Value* multiply(llvm::Value* left, llvm::Value* right) {
    return checked(llvm::Intrinsic::smul_with_overflow, left, right);
  }

  llvm::Value* checked(llvm::Intrinsic::ID operation, llvm::Value* left, llvm::Value* right) {
    llvm::Value* result = builder_.CreateBinaryIntrinsic(operation, left, right);
    overflowed_ = builder_.CreateOr(overflowed_, builder_.CreateExtractValue(result, 1));
    return builder_.CreateExtractValue(result, 0);
  }

  llvm::IRBuilder<>& builder_;
  std::map<Var, llvm::Value*> sizes_;
  llvm::Value* overflowed_;
};

}  // namespace strop
