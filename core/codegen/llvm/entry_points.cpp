#include "core/codegen/llvm/entry_points.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "core/codegen/llvm/arithmetic.h"
#include "core/codegen/llvm/expected.h"
#include "core/codegen/llvm/machine.h"
#include "core/runtime/gpu.h"

namespace strop {

/// All of `core/runtime` as one module, made by the build.
std::string_view runtime_bitcode();

namespace {

/// No C name has a dot, so no library's name can collide with the runtime's own.
constexpr llvm::StringLiteral kRuntimePrefix = "runtime.";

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

llvm::Function* runtime_function(llvm::Module& module, llvm::StringRef name) {
  return module.getFunction((kRuntimePrefix + name).str());
}

void require_unused(const llvm::Module& module, const std::string& symbol) {
  if (module.getNamedValue(symbol) != nullptr) {
    throw InputError("`{}` is a function of the C library: give the library another name", symbol);
  }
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
      sum = checked(llvm::Intrinsic::sadd_with_overflow, sum, product);
    }
    return sum;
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

class EntryPointEmitter {
 public:
  EntryPointEmitter(llvm::Module& module, const EntryPoint& entry)
      : module_(module), entry_(entry), program_(entry.program), builder_(module.getContext()) {}

  void emit(const Isa& isa) {
    start_function();
    pack_arguments();
    if (!entry_.api) check_processor(isa);
    check_arguments();
    for (const auto& [sizes, kernels] : kernels_by_shape()) {
      when(sizes_equal(sizes), [&] { call_nearest(kernels); });
    }
    call_kernel(entry_.fallback);
  }

 private:
  using SymbolsByThreads = std::map<int, std::string>;

  llvm::Type* parameter_type(const Parameter& parameter) {
    if (!parameter.scalar) return builder_.getPtrTy();
    return memory_type(builder_, program_.tensor(parameter.tensor()).type);
  }

  void start_function() {
    std::vector<llvm::Type*> types(program_.parameters.size() + program_.sizes.size(),
                                   builder_.getInt64Ty());
    std::ranges::transform(program_.parameters, types.begin(),
                           [&](const Parameter& parameter) { return parameter_type(parameter); });
    if (entry_.api) types.push_back(builder_.getPtrTy());
    require_unused(module_, entry_.symbol);
    function_ = llvm::Function::Create(llvm::FunctionType::get(builder_.getInt32Ty(), types, false),
                                       llvm::GlobalValue::ExternalLinkage, entry_.symbol, module_);
    function_->setDoesNotThrow();
    function_->setUWTableKind(llvm::UWTableKind::Default);
    builder_.SetInsertPoint(new_block());
  }

  llvm::Value* size(size_t position) const {
    return function_->getArg(program_.parameters.size() + position);
  }

  llvm::Value* on_stack(llvm::Type* type, const std::vector<llvm::Value*>& values) {
    llvm::Value* array = builder_.CreateAlloca(llvm::ArrayType::get(type, values.size()));
    for (size_t i = 0; i < values.size(); ++i) {
      builder_.CreateStore(values[i], builder_.CreateConstGEP1_64(type, array, i));
    }
    return array;
  }

  /// Builds the arrays that a kernel takes.
  void pack_arguments() {
    std::vector<llvm::Value*> pointers(program_.parameters.size());
    for (size_t i = 0; i < pointers.size(); ++i) {
      llvm::Value* given = function_->getArg(i);
      pointers[i] = program_.parameters[i].scalar ? on_stack(given->getType(), {given}) : given;
    }
    std::vector<llvm::Value*> sizes(program_.sizes.size());
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = size(i);
    arguments_ = on_stack(builder_.getPtrTy(), pointers);
    sizes_ = on_stack(builder_.getInt64Ty(), sizes);
  }

  void check_processor(const Isa& isa) {
    fail_when(builder_.CreateICmpSLT(call_runtime("strop_vector_bytes"),
                                     builder_.getInt32(isa.vector_bytes)),
              STROP_UNSUPPORTED_CPU);
  }

  void check_arguments() {
    std::map<Var, llvm::Value*> sizes;
    for (size_t i = 0; i < program_.sizes.size(); ++i) {
      fail_when(builder_.CreateIsNeg(size(i)), STROP_BAD_SIZE);
      sizes[program_.sizes[i]] = size(i);
    }
    CheckedArithmetic arithmetic(builder_, sizes);
    std::vector<llvm::Value*> has_elements(program_.tensors.size());
    std::ranges::transform(program_.tensors, has_elements.begin(),
                           [&](const Tensor& tensor) { return arithmetic.measure(tensor); });
    // The kernel tests its requirements itself, and may assume that they do not overflow.
    for (const Requirement& needed : program_.requirements) arithmetic.evaluate(needed.slack);
    fail_when(arithmetic.overflowed(), STROP_BAD_SIZE);

    for (size_t i = 0; i < program_.parameters.size(); ++i) {
      const Parameter& parameter = program_.parameters[i];
      if (parameter.scalar) continue;
      fail_when(builder_.CreateAnd(builder_.CreateIsNull(function_->getArg(i)),
                                   has_elements[static_cast<size_t>(parameter.tensor())]),
                STROP_NULL_POINTER);
    }
  }

  std::map<std::vector<int64_t>, SymbolsByThreads> kernels_by_shape() const {
    std::map<std::vector<int64_t>, SymbolsByThreads> shapes;
    for (const SpecializedKernel& kernel : entry_.specialized) {
      shapes[kernel.sizes][kernel.threads] = kernel.symbol;
    }
    return shapes;
  }

  llvm::Value* sizes_equal(const std::vector<int64_t>& values) {
    llvm::Value* equal = builder_.getTrue();
    for (size_t i = 0; i < values.size(); ++i) {
      equal =
          builder_.CreateAnd(equal, builder_.CreateICmpEQ(size(i), builder_.getInt64(values[i])));
    }
    return equal;
  }

  /// A tie goes to the larger count, whose kernel is the likelier to be parallel.
  void call_nearest(const SymbolsByThreads& kernels) {
    llvm::Value* threads = kernels.size() > 1 ? call_runtime("strop_threads") : nullptr;
    for (auto kernel = kernels.begin(); std::next(kernel) != kernels.end(); ++kernel) {
      const int halfway = (kernel->first + std::next(kernel)->first + 1) / 2;
      when(builder_.CreateICmpSLT(threads, builder_.getInt32(halfway)),
           [&] { call_kernel(kernel->second); });
    }
    call_kernel(kernels.rbegin()->second);
  }

  void call_kernel(const std::string& symbol) {
    builder_.CreateRet(entry_.api ? run_on_gpu(symbol) : run_on_processor(symbol));
  }

  llvm::Value* run_on_gpu(const std::string& symbol) {
    llvm::Value* api = call_runtime(entry_.api == GpuApi::Cuda ? "strop_cuda" : "strop_opencl");
    llvm::Value* queue = function_->getArg(function_->arg_size() - 1);
    llvm::Value* no_complaint = llvm::ConstantPointerNull::get(builder_.getPtrTy());
    return call_runtime("strop_gpu_run", {api, module_.getNamedGlobal(symbol), queue, arguments_,
                                          sizes_, no_complaint});
  }

  llvm::Value* run_on_processor(const std::string& symbol) {
    llvm::Type* pointer = builder_.getPtrTy();
    llvm::FunctionCallee kernel =
        module_.getOrInsertFunction(symbol, builder_.getInt32Ty(), pointer, pointer, pointer);
    llvm::cast<llvm::Function>(kernel.getCallee())
        ->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return builder_.CreateCall(kernel, {arguments_, sizes_, call_runtime("strop_runtime")});
  }

  llvm::Value* call_runtime(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments = {}) {
    return builder_.CreateCall(runtime_function(module_, name), arguments);
  }

  void fail_when(llvm::Value* condition, StropStatus status) {
    when(condition, [&] { builder_.CreateRet(builder_.getInt32(status)); });
  }

  /// The code of `emit_branch` must return.
  void when(llvm::Value* condition, llvm::function_ref<void()> emit_branch) {
    llvm::BasicBlock* taken = new_block();
    llvm::BasicBlock* rest = new_block();
    builder_.CreateCondBr(condition, taken, rest);
    builder_.SetInsertPoint(taken);
    emit_branch();
    builder_.SetInsertPoint(rest);
  }

  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(module_.getContext(), "", function_);
  }

  llvm::Module& module_;
  const EntryPoint& entry_;
  const Program& program_;
  llvm::IRBuilder<> builder_;
  llvm::Function* function_ = nullptr;
  llvm::Value* arguments_ = nullptr;
  llvm::Value* sizes_ = nullptr;
};

Isa baseline_for(const Isa& isa, const llvm::Module& runtime) {
  const llvm::Triple built_for(runtime.getTargetTriple());
  if (llvm::Triple(isa.triple).getArch() != built_for.getArch()) {
    throw InputError("cannot export for `cpu:{}`: this build of Strop exports for {} alone",
                     isa.name, built_for.getArchName().str());
  }
  return built_for.isX86() ? parse_target("cpu:sse2", 1).isa : isa;
}

}  // namespace

std::string emit_entry_points(const LibraryInterface& interface, const Isa& isa) {
  initialize_llvm();
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load_private_runtime(context);
  const Isa baseline = baseline_for(isa, *module);
  for (const auto& [symbol, plan] : interface.plans) define_gpu_kernel(*module, symbol, plan);
  for (const EntryPoint& entry : interface.entry_points)
    EntryPointEmitter(*module, entry).emit(isa);
  publish(*module, "strop_set_threads", interface.set_threads);
  publish(*module, "strop_error_string", interface.error_string);
  return emit_module(*module, baseline, CodeFormat::Object);
}

}  // namespace strop
