// Operations on values, for this folder alone. A value is a scalar or a vector, and a scalar beside
// a vector stands for the same value in every lane.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "core/ir/expr.h"

namespace strop {

using Builder = llvm::IRBuilder<>;

/// The type of a value in a register, where a bool is one bit, and in memory, where it is a byte.
/// A 16-bit float is an integer of its bits in both.
llvm::Type* register_type(Builder& builder, Type type);
llvm::Type* memory_type(Builder& builder, Type type);

bool is_vector(const llvm::Value* value);

/// `element`, or a vector of it if the value is a vector.
inline llvm::Type* shaped_like(const llvm::Value* value, llvm::Type* element) {
  return value->getType()->getWithNewType(element);
}

/// Makes vectors of all the values if any is one.
void match_shapes(Builder& builder, std::vector<llvm::Value*>& values);

llvm::Value* emit_constant(Builder& builder, const Expr& constant);

/// Any operation from Neg on, where `type` is that of the last operand.
llvm::Value* emit_operation(Builder& builder, Op op, Type type, std::vector<llvm::Value*> operands);

}  // namespace strop
