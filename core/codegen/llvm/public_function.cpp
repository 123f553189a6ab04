#include "core/codegen/llvm/public_function.h"

#include <algorithm>

#include "core/ir/constant_inputs.h"
#include "core/runtime/extensions.h"
#include "core/support/error.h"
#include "core/target/extensions.h"

namespace strop {

llvm::Function* runtime_function(llvm::Module& module, llvm::StringRef name) {
  return module.getFunction((kRuntimePrefix + name).str());
}

void require_unused(const llvm::Module& module, const std::string& symbol) {
  if (module.getNamedValue(symbol) != nullptr) {
    throw InputError("`{}` is a function of the C library: give the library another name", symbol);
  }
}

PublicFunction::PublicFunction(llvm::Module& module, const Program& program,
                               const std::string& symbol, Signature signature)
    : module_(module), program_(program), signature_(signature), builder_(module.getContext()) {
  require_unused(module, symbol);
  function_ = llvm::Function::Create(
      llvm::FunctionType::get(builder_.getInt32Ty(), argument_types(), false),
      llvm::GlobalValue::ExternalLinkage, symbol, module);
  function_->setDoesNotThrow();
  function_->setUWTableKind(llvm::UWTableKind::Default);
  builder_.SetInsertPoint(new_block());
  gather_arguments();
}

bool PublicFunction::takes(const Parameter& parameter) const {
  if (signature_ == Signature::Packing) return parameter.constant;
  return signature_ != Signature::Packed || !parameter.constant;
}

bool PublicFunction::takes(Var size) const {
  return signature_ != Signature::Packing || shapes_constant_input(program_, size);
}

std::vector<llvm::Type*> PublicFunction::argument_types() {
  llvm::Type* pointer = builder_.getPtrTy();
  std::vector<llvm::Type*> types;
  if (signature_ == Signature::Packed) types.push_back(pointer);
  for (const Parameter& parameter : program_.parameters) {
    if (!takes(parameter)) continue;
    const Type type = program_.tensor(parameter.tensor()).type;
    types.push_back(parameter.scalar ? memory_type(builder_, type) : pointer);
  }
  for (const Var size : program_.sizes) {
    if (takes(size)) types.push_back(builder_.getInt64Ty());
  }
  if (signature_ == Signature::Queued || signature_ == Signature::Packing) types.push_back(pointer);
  return types;
}

llvm::Value* PublicFunction::handle() const {
  return function_->getArg(signature_ == Signature::Packed ? 0 : function_->arg_size() - 1);
}

void PublicFunction::gather_arguments() {
  unsigned position = signature_ == Signature::Packed ? 1 : 0;
  const auto next_if = [&](bool taken, llvm::Type* type) -> llvm::Value* {
    if (taken) return function_->getArg(position++);
    return llvm::Constant::getNullValue(type);
  };
  for (const Parameter& parameter : program_.parameters) {
    llvm::Value* given = next_if(takes(parameter), builder_.getPtrTy());
    pointers_.push_back(parameter.scalar ? on_stack(given->getType(), {given}) : given);
  }
  std::vector<llvm::Value*> sizes;
  for (const Var size : program_.sizes) {
    size_values_[size] = sizes.emplace_back(next_if(takes(size), builder_.getInt64Ty()));
  }
  arguments_ = on_stack(builder_.getPtrTy(), pointers_);
  sizes_ = on_stack(builder_.getInt64Ty(), sizes);
}

llvm::Value* PublicFunction::on_stack(llvm::Type* type, const std::vector<llvm::Value*>& values) {
  llvm::Value* array = builder_.CreateAlloca(llvm::ArrayType::get(type, values.size()));
  for (size_t i = 0; i < values.size(); ++i) {
    builder_.CreateStore(values[i], builder_.CreateConstGEP1_64(type, array, i));
  }
  return array;
}

llvm::Value* PublicFunction::processor_runs(const Isa& isa) {
  static_assert(kAvxVnni == STROP_AVX_VNNI && kAvx512Vnni == STROP_AVX512_VNNI &&
                kAvx512Bf16 == STROP_AVX512_BF16 && kNeonDot == STROP_NEON_DOT);
  return builder_.CreateIsNotNull(
      call_runtime("strop_processor_runs",
                   {builder_.getInt32(isa.vector_bytes), builder_.getInt32(isa.extensions)}));
}

void PublicFunction::check_arguments() {
  for (const auto& [symbol, value] : size_values_) {
    fail_when(builder_.CreateIsNeg(value), STROP_BAD_SIZE);
  }
  CheckedArithmetic checked = arithmetic();
  std::vector<llvm::Value*> has_elements(program_.tensors.size());
  std::ranges::transform(program_.tensors, has_elements.begin(),
                         [&](const Tensor& tensor) { return checked.measure(tensor); });
  // The kernel tests its requirements itself, and may assume that they do not overflow.
  for (const Requirement& needed : program_.requirements) checked.evaluate(needed.slack);
  fail_when(checked.overflowed(), STROP_BAD_SIZE);

  for (size_t i = 0; i < program_.parameters.size(); ++i) {
    const Parameter& parameter = program_.parameters[i];
    if (parameter.scalar || !takes(parameter)) continue;
    fail_when(builder_.CreateAnd(builder_.CreateIsNull(pointers_[i]),
                                 has_elements[static_cast<size_t>(parameter.tensor())]),
              STROP_NULL_POINTER);
  }
}

llvm::Value* PublicFunction::sizes_equal(const Sizes& values) {
  llvm::Value* equal = builder_.getTrue();
  for (const auto& [symbol, given] : size_values_) {
    const auto value = values.find(program_.name_of(symbol));
    if (value == values.end() || !takes(symbol)) continue;
    equal =
        builder_.CreateAnd(equal, builder_.CreateICmpEQ(given, builder_.getInt64(value->second)));
  }
  return equal;
}

llvm::Value* PublicFunction::call_kernel(const std::string& symbol, llvm::Value* packed) {
  llvm::Type* pointer = builder_.getPtrTy();
  llvm::FunctionCallee kernel = module_.getOrInsertFunction(symbol, builder_.getInt32Ty(), pointer,
                                                            pointer, pointer, pointer);
  llvm::cast<llvm::Function>(kernel.getCallee())
      ->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return builder_.CreateCall(kernel, {arguments_, sizes_, call_runtime("strop_runtime"), packed});
}

llvm::Value* PublicFunction::call_runtime(llvm::StringRef name,
                                          llvm::ArrayRef<llvm::Value*> arguments) {
  return builder_.CreateCall(runtime_function(module_, name), arguments);
}

void PublicFunction::when(llvm::Value* condition, llvm::function_ref<void()> emit_branch) {
  llvm::BasicBlock* taken = new_block();
  llvm::BasicBlock* rest = new_block();
  builder_.CreateCondBr(condition, taken, rest);
  builder_.SetInsertPoint(taken);
  emit_branch();
  builder_.SetInsertPoint(rest);
}

void PublicFunction::fail_when(llvm::Value* condition, StropStatus status) {
  when(condition, [&] { builder_.CreateRet(builder_.getInt32(status)); });
}

llvm::BasicBlock* PublicFunction::new_block() {
  return llvm::BasicBlock::Create(module_.getContext(), "", function_);
}

}  // namespace strop
