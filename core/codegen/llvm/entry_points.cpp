#include "core/codegen/llvm/entry_points.h"

#include <llvm/Bitcode/BitcodeReader.h>

#include "core/codegen/llvm/dispatch.h"
#include "core/codegen/llvm/expected.h"
#include "core/codegen/llvm/machine.h"
#include "core/codegen/llvm/packed_weights.h"
#include "core/codegen/llvm/platform.h"
#include "core/runtime/gpu.h"
#include "core/target/family.h"

namespace strop {
namespace {

std::unique_ptr<llvm::Module> load_private_runtime(llvm::LLVMContext& context, const Isa& isa) {
  auto module = value_or_throw(
      llvm::parseBitcodeFile(llvm::MemoryBufferRef(runtime_for(isa), "runtime"), context),
      "read the embedded runtime");
  for (llvm::GlobalValue& global : module->global_values()) {
    if (global.isDeclaration() || global.hasAppendingLinkage()) continue;
    if (!global.hasLocalLinkage()) global.setLinkage(llvm::GlobalValue::InternalLinkage);
    global.setName(kRuntimePrefix + global.getName().str());
  }
  return module;
}

void publish(llvm::Module& module, llvm::StringRef runtime_name, const std::string& symbol) {
  require_unused(module, symbol);
  llvm::Function* function = runtime_function(module, runtime_name);
  function->setName(symbol);
  function->setLinkage(llvm::GlobalValue::ExternalLinkage);
}

/// Defines `symbol` as a StropGpuKernel that is not yet loaded.
void define_gpu_kernel(llvm::Module& module, const std::string& symbol, const std::string& plan) {
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(module.getContext(), plan, false);
  auto* stored = new llvm::GlobalVariable(module, bytes->getType(), true,
                                          llvm::GlobalValue::PrivateLinkage, bytes, "plan");
  stored->setAlignment(llvm::Align(alignof(StropPlan)));
  llvm::Constant* fields =
      llvm::ConstantStruct::getAnon({stored, llvm::ConstantPointerNull::get(stored->getType())});
  module.insertGlobalVariable(new llvm::GlobalVariable(
      fields->getType(), false, llvm::GlobalValue::InternalLinkage, fields, symbol));
}

/// Defines an entry point: the checks, and then the choice of a kernel.
class Dispatcher {
 public:
  Dispatcher(llvm::Module& module, const EntryPoint& entry)
      : module_(module),
        entry_(entry),
        function_(module, entry.program, entry.symbol, signature_of(entry)),
        builder_(function_.builder()) {}

  void emit() {
    function_.check_arguments();
    if (entry_.weights) check_weights(function_, entry_);
    if (entry_.api) {
      dispatch(entry_.sets.front());
      return;
    }
    for (const KernelSet& set : entry_.sets) {
      function_.when(function_.processor_runs(set.isa), [&] { dispatch(set); });
    }
    builder_.CreateRet(builder_.getInt32(STROP_UNSUPPORTED_CPU));
  }

 private:
  static Signature signature_of(const EntryPoint& entry) {
    if (entry.weights) return Signature::Packed;
    return entry.api ? Signature::Queued : Signature::Plain;
  }

  void dispatch(const KernelSet& set) {
    emit_dispatch(function_, entry_.program, set,
                  [&](const std::string& symbol) { call_kernel(symbol); });
  }

  void call_kernel(const std::string& symbol) {
    llvm::Value* packed = entry_.weights ? packed_block(function_, entry_, symbol) : null();
    builder_.CreateRet(entry_.api ? run_on_gpu(symbol) : function_.call_kernel(symbol, packed));
  }

  llvm::Value* run_on_gpu(const std::string& symbol) {
    llvm::Value* api =
        function_.call_runtime(entry_.api == GpuApi::Cuda ? "strop_cuda" : "strop_opencl");
    llvm::Value* no_complaint = null();
    return function_.call_runtime("strop_gpu_run",
                                  {api, module_.getNamedGlobal(symbol), function_.handle(),
                                   function_.arguments(), function_.sizes(), no_complaint});
  }

  llvm::Value* null() const { return llvm::ConstantPointerNull::get(builder_.getPtrTy()); }

  llvm::Module& module_;
  const EntryPoint& entry_;
  PublicFunction function_;
  Builder& builder_;
};

}  // namespace

std::string emit_entry_points(const LibraryInterface& interface, const Isa& isa) {
  initialize_llvm();
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load_private_runtime(context, isa);
  for (const auto& [symbol, plan] : interface.plans) define_gpu_kernel(*module, symbol, plan);
  for (const EntryPoint& entry : interface.entry_points) {
    Dispatcher(*module, entry).emit();
    if (entry.weights) emit_pack_and_free(*module, entry);
  }
  publish(*module, "strop_set_threads", interface.set_threads);
  publish(*module, "strop_set_thread_pool", interface.set_thread_pool);
  publish(*module, "strop_error_string", interface.error_string);
  return emit_module(*module, baseline_of(isa), CodeFormat::Object);
}

}  // namespace strop
