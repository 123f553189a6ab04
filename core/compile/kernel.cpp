#include "core/compile/kernel.h"

#include "core/codegen/llvm/emit.h"
#include "core/codegen/llvm/loader.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"

namespace strop {
namespace {

constexpr const char* kSymbol = "strop_kernel";

}  // namespace

std::string compile_object(const Program& program, const Steps& steps, const Target& target) {
  return emit_kernel(lower(program, steps, target), target, kSymbol, CodeFormat::Object);
}

struct Kernel::Code {
  explicit Code(const std::string& bytes) : object(bytes, kSymbol) {}

  LoadedObject object;
  StropKernel entry = reinterpret_cast<StropKernel>(object.entry_address());
  const StropRuntime* runtime = strop_runtime();
};

Kernel::Kernel(const std::string& object) : code_(std::make_unique<Code>(object)) {}
Kernel::Kernel(Kernel&&) noexcept = default;
Kernel& Kernel::operator=(Kernel&&) noexcept = default;
Kernel::~Kernel() = default;

// Generated code lacks the type signature that this sanitizer reads in front of a function.
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
int Kernel::operator()(std::span<void* const> arguments, std::span<const int64_t> sizes) const {
  return code_->entry(arguments.data(), sizes.data(), code_->runtime);
}

}  // namespace strop
