// Structured control flow. Each function leaves the builder after what it emitted.
#pragma once

#include <functional>
#include <string>

#include "core/codegen/llvm/arithmetic.h"

namespace strop {

void emit_branch(
    Builder& builder, llvm::Value* condition, const std::function<void()>& then,
    const std::function<void()>& otherwise = [] {});

/// Runs `body` for a counter in [begin, end), with `unroll` iterations in each trip.
void emit_loop(Builder& builder, const std::string& name, llvm::Value* begin, llvm::Value* end,
               int64_t unroll, const std::function<void(llvm::Value*)>& body);

void emit_while(Builder& builder, const std::function<llvm::Value*()>& condition,
                const std::function<void()>& body);

/// Memory in the current function's frame. It is made in the entry block, so loops reuse it.
llvm::AllocaInst* stack_slot(Builder& builder, llvm::Type* type, const std::string& name);

}  // namespace strop
