#include "core/codegen/llvm/emit.h"

#include "core/codegen/llvm/machine.h"
#include "core/codegen/llvm/statements.h"
#include "core/codegen/llvm/workspace.h"
#include "core/ir/array.h"
#include "core/runtime/abi.h"

namespace strop {
namespace {

llvm::Value* element(Builder& builder, llvm::Type* type, llvm::Value* array, size_t position) {
  return builder.CreateLoad(type, builder.CreateConstGEP1_64(type, array, position));
}

/// Puts the constant tensors into the object's read-only data.
void define_constants(Scope& scope, llvm::Module& module) {
  for (size_t i = 0; i < scope.function.buffers.size(); ++i) {
    const Buffer& buffer = scope.function.buffers[i];
    if (!buffer.constant) continue;
    llvm::Constant* bytes = llvm::ConstantDataArray::getString(
        module.getContext(),
        {reinterpret_cast<const char*>(buffer.constant->data()), buffer.constant->size_bytes()},
        false);
    auto* global = new llvm::GlobalVariable(module, bytes->getType(), true,
                                            llvm::GlobalValue::PrivateLinkage, bytes, "constant");
    global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    global->setAlignment(llvm::Align(kBufferAlignment));
    scope.buffers[static_cast<TensorId>(i)] = global;
  }
}

/// Returns from the kernel unless the sizes meet the function's requirements.
void check_requirements(const Scope& scope, llvm::Function& kernel) {
  Builder& builder = scope.builder;
  llvm::Value* met = builder.getTrue();
  for (const Index& slack : scope.function.requirements) {
    met = scope.both(met, scope.condition(slack));
  }
  auto* run = llvm::BasicBlock::Create(builder.getContext(), "run", &kernel);
  auto* refuse = llvm::BasicBlock::Create(builder.getContext(), "refuse", &kernel);
  builder.CreateCondBr(met, run, refuse);
  Builder(refuse).CreateRet(builder.getInt32(STROP_SIZE_MISMATCH));
  builder.SetInsertPoint(run);
}

}  // namespace

std::string emit_kernel(const Function& function, const Target& target, const std::string& symbol,
                        CodeFormat format) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(format == CodeFormat::Object);
  const std::unique_ptr<llvm::Module> module = make_module(context, target.isa);
  Builder builder(context);
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Function* kernel =
      add_function(builder, *module, target.isa, symbol, {pointer, pointer, pointer});
  kernel->setLinkage(llvm::GlobalValue::ExternalLinkage);
  kernel->setVisibility(llvm::GlobalValue::HiddenVisibility);

  Scope scope{builder, function, target.isa};
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    scope.buffers[function.parameters[i]] = element(builder, pointer, kernel->getArg(0), i);
  }
  for (size_t i = 0; i < function.sizes.size(); ++i) {
    scope.vars[function.sizes[i]] = element(builder, builder.getInt64Ty(), kernel->getArg(1), i);
  }
  define_constants(scope, *module);
  check_requirements(scope, *kernel);
  builder.CreateRet(emit_body(scope, kernel->getArg(2), function.body));
  return emit_module(*module, target.isa, format);
}

}  // namespace strop
