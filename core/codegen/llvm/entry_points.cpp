#include "core/codegen/llvm/entry_points.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>

#include "core/codegen/llvm/expected.h"
#include "core/codegen/llvm/machine.h"
#include "core/codegen/llvm/packed_weights.h"
#include "core/runtime/gpu.h"

namespace strop {

/// All of `core/runtime` as one module, made by the build.
std::string_view runtime_bitcode();

namespace {

std::unique_ptr<llvm::Module> load_private_runtime(llvm::LLVMContext& context) {
  auto module = value_or_throw(
      llvm::parseBitcodeFile(llvm::MemoryBufferRef(runtime_bitcode(), "runtime"), context),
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

  void emit(const Isa& isa) {
    if (!entry_.api) function_.check_processor(isa);
    function_.check_arguments();
    if (entry_.weights) check_weights(function_, entry_);
    for (const auto& [sizes, kernels] : kernels_by_shape()) {
      function_.when(function_.sizes_equal(sizes), [&] { call_nearest(kernels); });
    }
    call_kernel(entry_.fallback);
  }

 private:
  using SymbolsByThreads = std::map<int, std::string>;

  static Signature signature_of(const EntryPoint& entry) {
    if (entry.weights) return Signature::Packed;
    return entry.api ? Signature::Queued : Signature::Plain;
  }

  /// Those that fix the most sizes come first.
  std::vector<std::pair<Sizes, SymbolsByThreads>> kernels_by_shape() const {
    std::map<Sizes, SymbolsByThreads> shapes;
    for (const SpecializedKernel& kernel : entry_.specialized) {
      shapes[kernel.sizes][kernel.threads] = kernel.symbol;
    }
    std::vector<std::pair<Sizes, SymbolsByThreads>> ordered(shapes.begin(), shapes.end());
    std::ranges::sort(ordered, std::greater(),
                      [](const auto& shape) { return shape.first.size(); });
    return ordered;
  }

  /// A tie goes to the larger count, whose kernel is the likelier to be parallel.
  void call_nearest(const SymbolsByThreads& kernels) {
    llvm::Value* threads = kernels.size() > 1 ? function_.call_runtime("strop_threads") : nullptr;
    for (auto kernel = kernels.begin(); std::next(kernel) != kernels.end(); ++kernel) {
      const int halfway = (kernel->first + std::next(kernel)->first + 1) / 2;
      function_.when(builder_.CreateICmpSLT(threads, builder_.getInt32(halfway)),
                     [&] { call_kernel(kernel->second); });
    }
    call_kernel(kernels.rbegin()->second);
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

Isa baseline_for(const Isa& isa, const llvm::Module& runtime) {
  const llvm::Triple built_for(runtime.getTargetTriple());
  if (llvm::Triple(isa.triple).getArch() != built_for.getArch()) {
    throw InputError("cannot export for `cpu:{}`: this build of Strop exports for {} alone",
                     isa.name, built_for.getArchName().str());
  }
  return parse_target(built_for.isX86() ? "cpu:sse2" : "cpu:neon", 1).isa;
}

}  // namespace

std::string emit_entry_points(const LibraryInterface& interface, const Isa& isa) {
  initialize_llvm();
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load_private_runtime(context);
  const Isa baseline = baseline_for(isa, *module);
  for (const auto& [symbol, plan] : interface.plans) define_gpu_kernel(*module, symbol, plan);
  for (const EntryPoint& entry : interface.entry_points) {
    Dispatcher(*module, entry).emit(isa);
    if (entry.weights) emit_pack_and_free(*module, entry, isa);
  }
  publish(*module, "strop_set_threads", interface.set_threads);
  publish(*module, "strop_error_string", interface.error_string);
  return emit_module(*module, baseline, CodeFormat::Object);
}

}  // namespace strop
