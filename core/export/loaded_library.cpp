#include "core/export/loaded_library.h"

#include <dlfcn.h>
#include <ffi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <optional>
#include <vector>

#include "core/codegen/llvm/sha256.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace strop {

struct LoadedLibrary::Handle {
  explicit Handle(std::string file) : path(std::move(file)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (library != nullptr) dlclose(library);
    if (descriptor >= 0) close(descriptor);
  }

  std::string path;
  int descriptor = -1;  ///< While it is open, no other copy can have its name.
  void* library = nullptr;
};

LoadedLibrary::LoadedLibrary(const std::string& path, const std::string& recorded) {
  const std::string bytes = read_file(path);
  if (!recorded.empty() && sha256(bytes) != recorded) {
    throw InputError(
        "cannot load {}: it does not have the `sha256` that its manifest records; "
        "`strop export --from` builds it again",
        path);
  }
  const auto handle = std::make_shared<Handle>(path);
  handle->descriptor = memfd_create("strop-library", MFD_CLOEXEC);
  if (handle->descriptor < 0 ||
      write(handle->descriptor, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw Error("cannot copy {} into memory: {}", path, std::strerror(errno));
  }
  const std::string name = fmt::format("/proc/self/fd/{}", handle->descriptor);
  handle->library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle->library == nullptr) throw InputError("cannot load {}: {}", path, dlerror());
  handle_ = handle;
}

void* LoadedLibrary::symbol(const std::string& name) const {
  if (void* found = dlsym(handle_->library, name.c_str())) return found;
  throw InputError("{} has no function `{}`, which its manifest names", handle_->path, name);
}

namespace {

ffi_type* scalar_type(Type type) {
  if (type.is_float() && type.bits > 16) {
    return type.bits == 32 ? &ffi_type_float : &ffi_type_double;
  }
  const std::array with_sign{&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64};
  const std::array without{&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32, &ffi_type_uint64};
  return (type.kind == Type::Kind::Int ? with_sign : without)
      .at(std::countr_zero(static_cast<unsigned>(type.bytes())));
}

/// A C function that returns an `int`, and where each of its arguments comes from.
class Signature {
 public:
  Signature(void* function, const Program& program, const std::vector<CArgument>& arguments)
      : function_(reinterpret_cast<void (*)()>(function)) {
    for (const auto& [kind, position] : arguments) {
      if (kind == CArgument::Kind::Size) {
        add(From::Size, position, &ffi_type_sint64);
      } else if (kind != CArgument::Kind::Parameter) {
        add(From::Pointer, position, &ffi_type_pointer);
      } else if (const Parameter& parameter = program.parameters[position]; parameter.scalar) {
        add(From::Scalar, position, scalar_type(program.tensor(parameter.tensor()).type));
      } else {
        add(From::Tensor, position, &ffi_type_pointer);
      }
    }
    if (ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), &ffi_type_sint, types_.data()) !=
        FFI_OK) {
      throw InternalError("libffi refuses a kernel's signature");
    }
  }
  Signature(const Signature&) = delete;
  Signature& operator=(const Signature&) = delete;

  /// `pointer` is the queue, the weights or the place for new ones: no function takes two.
  int call(std::span<void* const> arguments, std::span<const int64_t> sizes, void* pointer) const {
    std::vector<const void*> values;
    values.reserve(sources_.size());
    for (const auto& [from, position] : sources_) {
      switch (from) {
        case From::Tensor: values.push_back(static_cast<const void*>(&arguments[position])); break;
        case From::Scalar: values.push_back(arguments[position]); break;
        case From::Size: values.push_back(&sizes[position]); break;
        case From::Pointer: values.push_back(static_cast<const void*>(&pointer)); break;
      }
    }
    ffi_sarg status = 0;
    ffi_call(&interface_, function_, &status, const_cast<void**>(values.data()));
    return static_cast<int>(status);
  }

 private:
  enum class From : uint8_t { Tensor, Scalar, Size, Pointer };

  void add(From from, size_t position, ffi_type* type) {
    sources_.emplace_back(from, position);
    types_.push_back(type);
  }

  void (*function_)();
  std::vector<std::pair<From, size_t>> sources_;
  std::vector<ffi_type*> types_;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): libffi fills it in.
  mutable ffi_cif interface_{};  ///< `ffi_call` only reads it.
};

}  // namespace

struct ExportedFunction::Impl {
  Impl(const LoadedLibrary& loaded, const LibraryNames& names, const LibraryKernel& kernel)
      : library(loaded),
        call(loaded.symbol(names.function(kernel)), kernel.program, call_arguments(kernel)) {
    if (!takes_weights(kernel)) return;
    pack.emplace(loaded.symbol(names.pack(kernel)), kernel.program, pack_arguments(kernel.program));
    free = reinterpret_cast<void (*)(void*)>(loaded.symbol(names.free(kernel)));
  }

  LoadedLibrary library;
  Signature call;
  std::optional<Signature> pack;
  void (*free)(void*) = nullptr;
};

ExportedFunction::ExportedFunction(const LoadedLibrary& library, const LibraryNames& names,
                                   const LibraryKernel& kernel)
    : impl_(std::make_shared<const Impl>(library, names, kernel)) {}

int ExportedFunction::operator()(std::span<void* const> arguments, std::span<const int64_t> sizes,
                                 void* queue, void* weights) const {
  return impl_->call.call(arguments, sizes, impl_->pack ? weights : queue);
}

ExportedFunction::Weights ExportedFunction::pack(std::span<void* const> arguments,
                                                 std::span<const int64_t> sizes) const {
  Weights weights;
  const int status = try_pack(arguments, sizes, weights);
  if (status != STROP_OK) throw Error(strop_error_string(status));
  return weights;
}

int ExportedFunction::try_pack(std::span<void* const> arguments, std::span<const int64_t> sizes,
                               Weights& weights) const {
  void* made = nullptr;
  const int status = impl_->pack.value().call(arguments, sizes, static_cast<void*>(&made));
  weights = {made, [impl = impl_](void* packed) { impl->free(packed); }};
  return status;
}

}  // namespace strop
