// Operations on values, for this folder alone. A value is a scalar or a vector, and a scalar beside
// a vector stands for the same value in every lane.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "core/ir/expr.h"

namespace strop {

using Builder = llvm::IRBuilder<>;

/// The type of a value in a register, where a bool is one bit, and in memory, where it is a byte.
llvm::Type* register_type(Builder& builder, Type type);
llvm::Type* memory_type(Builder& builder, Type type);

bool is_vector(const llvm::Value* value);

/// Makes vectors of all the values if any is one.
void match_shapes(Builder& builder, std::vector<llvm::Value*>& values);

llvm::Value* emit_cast(Builder& builder, Type from, Type to, llvm::Value* value);

/// Any operation from Neg on, where `type` is that of the last operand.
llvm::Value* emit_operation(Builder& builder, Op op, Type type, std::vector<llvm::Value*> operands);

}  // namespace strop
