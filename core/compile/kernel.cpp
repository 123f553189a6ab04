#include "core/compile/kernel.h"

#include <algorithm>
#include <cstdlib>
#include <type_traits>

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

// Generated code lacks the type signature that this sanitizer reads in front of a function.
template <typename Result, typename... Arguments>
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
Result
enter(Result (*generated)(Arguments...), std::type_identity_t<Arguments>... arguments) {
  return generated(arguments...);
}

}  // namespace

std::string compile_object(const Program& program, const Steps& steps, const Target& target) {
  return compile_object(lower(program, steps, target), target);
}

std::string compile_object(const Function& function, const Target& target) {
  if (target.gpu) return compile_for_gpu(function, *target.gpu).object;
  return emit_kernel(function, target, kSymbol, CodeFormat::Object);
}

struct Kernel::Code {
  using Block = std::unique_ptr<void, decltype(&std::free)>;
  using SizeFunction = int64_t (*)(const int64_t* sizes);

  explicit Code(const std::string& bytes) : object(bytes, kSymbol) {}

  int pack(Block& block, void* const* arguments, const int64_t* sizes,
           const StropRuntime* services) const {
    constexpr int64_t kLine = 64;
    block.reset(std::aligned_alloc(kLine, std::max(enter(packed_bytes, sizes), kLine)));
    return block ? enter(packer, arguments, sizes, services, block.get()) : STROP_OUT_OF_MEMORY;
  }

  int call(void* const* arguments, const int64_t* sizes, const StropRuntime* services) const {
    if (packer == nullptr || kept) return enter(entry, arguments, sizes, services, kept.get());
    Block block{nullptr, std::free};
    const int status = pack(block, arguments, sizes, services);
    return status == STROP_OK ? enter(entry, arguments, sizes, services, block.get()) : status;
  }

  LoadedObject object;
  StropKernel entry = reinterpret_cast<StropKernel>(object.entry_address());
  StropKernel packer = reinterpret_cast<StropKernel>(object.address_of(packer_symbol(kSymbol)));
  SizeFunction packed_bytes =
      reinterpret_cast<SizeFunction>(object.address_of(packed_bytes_symbol(kSymbol)));
  const StropRuntime* runtime = strop_runtime();
  Block kept{nullptr, std::free};
  size_t kept_bytes = 0;
};

Kernel::Kernel(const std::string& object) : code_(std::make_unique<Code>(object)) {}
Kernel::Kernel(Kernel&&) noexcept = default;
Kernel& Kernel::operator=(Kernel&&) noexcept = default;
Kernel::~Kernel() = default;

int Kernel::operator()(std::span<void* const> arguments, std::span<const int64_t> sizes) const {
  return code_->call(arguments.data(), sizes.data(), code_->runtime);
}

int Kernel::pack(std::span<void* const> arguments, std::span<const int64_t> sizes) {
  if (code_->packer == nullptr) return STROP_OK;
  code_->kept_bytes = static_cast<size_t>(enter(code_->packed_bytes, sizes.data()));
  return code_->pack(code_->kept, arguments.data(), sizes.data(), code_->runtime);
}

std::span<const std::byte> Kernel::packed() const {
  return {static_cast<const std::byte*>(code_->kept.get()), code_->kept ? code_->kept_bytes : 0};
}

int Kernel::run_on(int threads, std::span<void* const> arguments,
                   std::span<const int64_t> sizes) const {
  StropRuntime runtime = *code_->runtime;
  runtime.parallel_for = parallel_for_of_call;
  threads_of_call = threads;
  return code_->call(arguments.data(), sizes.data(), &runtime);
}

}  // namespace strop
