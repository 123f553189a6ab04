#include "core/compile/kernel.h"

#include "core/codegen/llvm/emit.h"
#include "core/codegen/llvm/loader.h"
#include "core/compile/gpu_code.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"

namespace strop {
namespace {

constexpr const char* kSymbol = "strop_kernel";

/// The count of this thread's `run_on`. Generated code hands `parallel_for` no context of ours.
thread_local int threads_of_call = 1;

int parallel_for_of_call(StropTask task, void* closure, int64_t count) {
  return strop_parallel_for_on(threads_of_call, task, closure, count);
}

}  // namespace

std::string compile_object(const Program& program, const Steps& steps, const Target& target) {
  if (target.gpu) return compile_for_gpu(program, steps, target).object;
  return emit_kernel(lower(program, steps, target), target, kSymbol, CodeFormat::Object);
}

struct Kernel::Code {
  explicit Code(const std::string& bytes) : object(bytes, kSymbol) {}

  // Generated code lacks the type signature that this sanitizer reads in front of a function.
#ifdef __clang__
  __attribute__((no_sanitize("function")))
#endif
  int call(void* const* arguments, const int64_t* sizes, const StropRuntime* services) const {
    return entry(arguments, sizes, services, nullptr);
  }

  LoadedObject object;
  StropKernel entry = reinterpret_cast<StropKernel>(object.entry_address());
  const StropRuntime* runtime = strop_runtime();
};

Kernel::Kernel(const std::string& object) : code_(std::make_unique<Code>(object)) {}
Kernel::Kernel(Kernel&&) noexcept = default;
Kernel& Kernel::operator=(Kernel&&) noexcept = default;
Kernel::~Kernel() = default;

int Kernel::operator()(std::span<void* const> arguments, std::span<const int64_t> sizes) const {
  return code_->call(arguments.data(), sizes.data(), code_->runtime);
}

int Kernel::run_on(int threads, std::span<void* const> arguments,
                   std::span<const int64_t> sizes) const {
  StropRuntime runtime = *code_->runtime;
  runtime.parallel_for = parallel_for_of_call;
  threads_of_call = threads;
  return code_->call(arguments.data(), sizes.data(), &runtime);
}

}  // namespace strop
