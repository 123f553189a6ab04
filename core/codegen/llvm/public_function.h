// What the functions that a library shows have in common. For this folder alone.
#pragma once

#include <llvm/IR/Module.h>

#include <map>
#include <string>
#include <vector>

#include "core/codegen/llvm/arithmetic.h"
#include "core/codegen/llvm/checked_arithmetic.h"
#include "core/runtime/abi.h"
#include "core/target/target.h"

namespace strop {

/// No C name has a dot, so no library's name can collide with the runtime's own.
constexpr llvm::StringLiteral kRuntimePrefix = "runtime.";

llvm::Function* runtime_function(llvm::Module& module, llvm::StringRef name);

/// Throws InputError if the runtime calls a function of that name.
void require_unused(const llvm::Module& module, const std::string& symbol);

enum class Signature : uint8_t {
  Plain,    ///< (parameters, sizes)
  Queued,   ///< (parameters, sizes, queue)
  Packed,   ///< (weights, the parameters that are not constant, sizes)
  Packing,  ///< (the constant parameters, the sizes in their shapes, where to put the weights)
};

/// A C function of a program that returns a StropStatus, as it is being written. A pointer or a
/// size that it does not take counts as zero.
class PublicFunction {
 public:
  PublicFunction(llvm::Module& module, const Program& program, const std::string& symbol,
                 Signature signature);

  Builder& builder() { return builder_; }
  llvm::Value* size(Var symbol) const { return size_values_.at(symbol); }

  /// The argument that is neither a parameter nor a size.
  llvm::Value* handle() const;

  // The arrays that a kernel takes.
  llvm::Value* arguments() const { return arguments_; }
  llvm::Value* sizes() const { return sizes_; }

  llvm::Value* processor_runs(const Isa& isa);
  void check_arguments();

  CheckedArithmetic arithmetic() { return {builder_, size_values_}; }
  llvm::Value* sizes_equal(const Sizes& values);

  llvm::Value* call_kernel(const std::string& symbol, llvm::Value* packed);
  llvm::Value* call_runtime(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments = {});

  /// The code of `emit_branch` must return.
  void when(llvm::Value* condition, llvm::function_ref<void()> emit_branch);
  void fail_when(llvm::Value* condition, StropStatus status);

 private:
  bool takes(const Parameter& parameter) const;
  bool takes(Var size) const;
  std::vector<llvm::Type*> argument_types();
  void gather_arguments();
  llvm::Value* on_stack(llvm::Type* type, const std::vector<llvm::Value*>& values);
  llvm::BasicBlock* new_block();

  llvm::Module& module_;
  const Program& program_;
  Signature signature_;
  Builder builder_;
  llvm::Function* function_ = nullptr;
  std::vector<llvm::Value*> pointers_;  ///< By parameter.
  std::map<Var, llvm::Value*> size_values_;
  llvm::Value* arguments_ = nullptr;
  llvm::Value* sizes_ = nullptr;
};

}  // namespace strop
