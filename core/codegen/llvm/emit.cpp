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

void bind_sizes(Scope& scope, llvm::Value* sizes) {
  Builder& builder = scope.builder;
  for (size_t i = 0; i < scope.function.sizes.size(); ++i) {
    scope.vars[scope.function.sizes[i]] = element(builder, builder.getInt64Ty(), sizes, i);
  }
}

void make_visible_to_library(llvm::Function& function) {
  function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  function.setVisibility(llvm::GlobalValue::HiddenVisibility);
}

/// Starts a StropKernel, and brings its arguments into scope.
llvm::Function* start_kernel(Scope& scope, llvm::Module& module, const std::string& symbol) {
  Builder& builder = scope.builder;
  const Function& function = scope.function;
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Function* kernel =
      add_function(builder, module, scope.isa, symbol, {pointer, pointer, pointer, pointer});
  make_visible_to_library(*kernel);
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    scope.buffers[function.parameters[i]] = element(builder, pointer, kernel->getArg(0), i);
  }
  bind_sizes(scope, kernel->getArg(1));
  Index offset;
  for (const TensorId id : function.packed) {
    scope.buffers[id] = builder.CreatePtrAdd(kernel->getArg(3), scope.index(offset));
    offset = offset + aligned_bytes(function.buffer(id));
  }
  return kernel;
}

void emit_packer(Scope scope, llvm::Module& module, const std::string& symbol) {
  const llvm::Function* packer = start_kernel(scope, module, symbol);
  scope.builder.CreateRet(emit_body(scope, packer->getArg(2), scope.function.packing));
}

void emit_packed_bytes(Scope scope, llvm::Module& module, const std::string& symbol) {
  Builder& builder = scope.builder;
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt64Ty(), {builder.getPtrTy()}, false),
      llvm::GlobalValue::ExternalLinkage, symbol, module);
  make_visible_to_library(*function);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "entry", function));
  bind_sizes(scope, function->getArg(0));
  builder.CreateRet(scope.index(packed_bytes(scope.function)));
}

}  // namespace

std::string emit_kernel(const Function& function, const Target& target, const std::string& symbol,
                        CodeFormat format) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(format == CodeFormat::Object);
  const std::unique_ptr<llvm::Module> module = make_module(context, target.isa);
  Builder builder(context);
  Scope scope{builder, function, target.isa};
  if (function.packing) {
    emit_packer(scope, *module, packer_symbol(symbol));
    emit_packed_bytes(scope, *module, packed_bytes_symbol(symbol));
  }
  llvm::Function* kernel = start_kernel(scope, *module, symbol);
  define_constants(scope, *module);
  check_requirements(scope, *kernel);
  builder.CreateRet(emit_body(scope, kernel->getArg(2), function.body));
  return emit_module(*module, target.isa, format);
}

Index packed_bytes(const Function& function) {
  Index bytes;
  for (const TensorId id : function.packed) bytes = bytes + aligned_bytes(function.buffer(id));
  return bytes;
}

}  // namespace strop
