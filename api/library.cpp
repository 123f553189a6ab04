#include <algorithm>
#include <optional>

#include "api/bindings.h"
#include "api/bridge.h"
#include "api/executable.h"
#include "core/export/export.h"
#include "core/export/loaded_library.h"
#include "core/export/manifest.h"
#include "core/ir/constant_inputs.h"
#include "core/runtime/runtime.h"
#include "core/support/text.h"
#include "core/target/family.h"
#include "core/target/host.h"

namespace strop::dsl::detail {
namespace {

/// A kernel's functions for one kind of target.
struct Functions {
  ExportedFunction plain;
  std::optional<ExportedFunction> packed;
  std::set<std::string> constants;  ///< Of `packed`.
};

class LibraryCpuCode final : public api::Executable {
 public:
  explicit LibraryCpuCode(Functions functions, ExportedFunction::Weights weights = nullptr)
      : functions_(std::move(functions)), weights_(std::move(weights)) {}

  int run(std::span<void* const> arguments, std::span<const int64_t> sizes,
          void* /*stream*/) const override {
    return weights_ ? functions_.packed.value()(arguments, sizes, nullptr, weights_.get())
                    : functions_.plain(arguments, sizes);
  }

  std::shared_ptr<const Executable> packed(const std::set<std::string>& inputs,
                                           std::span<void* const> arguments,
                                           std::span<const int64_t> sizes) const override {
    if (!functions_.packed || !std::ranges::includes(inputs, functions_.constants)) return nullptr;
    return std::make_shared<LibraryCpuCode>(functions_, functions_.packed->pack(arguments, sizes));
  }

 private:
  Functions functions_;
  ExportedFunction::Weights weights_;
};

class LibraryGpuCode final : public api::Executable {
 public:
  LibraryGpuCode(ExportedFunction function, Device device)
      : function_(std::move(function)), device_(std::move(device)) {}

  int run(std::span<void* const> arguments, std::span<const int64_t> sizes,
          void* stream) const override {
    // A default stream is that of the current context.
    return device_.as_current(
        [&] { return function_(arguments, sizes, stream != nullptr ? stream : device_.queue()); });
  }

 private:
  ExportedFunction function_;
  Device device_;
};

std::string family_of(const std::optional<Gpu>& gpu) {
  if (!gpu) return "cpu";
  return gpu->api == GpuApi::Cuda ? "cuda" : "opencl";
}

/// Lends a library this process's pool, as the workers of two would spin against each other.
void run_on_our_pool(void* /*pool*/, StropShare share, void* job, int count) {
  std::pair work(share, job);
  const StropTask task = [](void* closure, int64_t begin, int64_t end) -> int {
    const auto& [run_share, its_job] = *static_cast<std::pair<StropShare, void*>*>(closure);
    for (int64_t index = begin; index < end; ++index) run_share(its_job, static_cast<int>(index));
    return STROP_OK;
  };
  strop_parallel_for_on(count, task, &work, count);
}

LoadedLibrary load_code(const std::string& directory, const Manifest& manifest) {
  const strop::Library& library = manifest.library;
  const std::string file = shared_library_path(library.name);
  const std::string path = fmt::format("{}/{}", directory, file);
  if (!host_runs(baseline_of(library.isa))) {
    throw InputError("cannot load {}: it is for `{}`, which this processor does not run", path,
                     strop::Target{library.isa}.name());
  }
  const auto recorded = manifest.files.find(file);
  return LoadedLibrary(path, recorded == manifest.files.end() ? "" : recorded->second);
}

}  // namespace

struct Library::Impl {
  Impl(const std::string& directory, const Manifest& manifest)
      : names{manifest.library.name},
        kernels(manifest.library.kernels),
        code(load_code(directory, manifest)),
        set_threads(reinterpret_cast<void (*)(int)>(code.symbol(names.set_threads()))) {
    using SetPool = void (*)(StropPoolRun, void*);
    reinterpret_cast<SetPool>(code.symbol(names.set_thread_pool()))(run_on_our_pool, nullptr);
  }

  const LibraryKernel* find(std::string_view name, const std::string& family, bool packed) const {
    const auto found = std::ranges::find_if(kernels, [&](const LibraryKernel& kernel) {
      return kernel.program.name == name && family_of(kernel.gpu) == family &&
             takes_weights(kernel) == packed;
    });
    return found == kernels.end() ? nullptr : &*found;
  }

  [[noreturn]] void refuse(std::string_view name, const std::string& family) const {
    std::set<std::string> all;
    std::set<std::string> families;
    for (const LibraryKernel& kernel : kernels) {
      all.insert(kernel.program.name);
      if (kernel.program.name == name) families.insert(family_of(kernel.gpu));
    }
    if (families.empty()) {
      throw InputError("the library `{}` has no kernel `{}`: it has {}", names.library, name,
                       quoted_list({all.begin(), all.end()}));
    }
    throw InputError("the library `{}` has `{}` for {}, and not for `{}`", names.library, name,
                     quoted_list({families.begin(), families.end()}), family);
  }

  std::shared_ptr<const api::Executable> load(const LibraryKernel& kernel,
                                              const Target& target) const {
    Functions functions{.plain = {code, names, kernel}};
    if (kernel.gpu) {
      return std::make_shared<LibraryGpuCode>(functions.plain, api::Access::device(target));
    }
    if (const LibraryKernel* packed = find(kernel.program.name, "cpu", true)) {
      functions.packed.emplace(code, names, *packed);
      functions.constants = constant_inputs(packed->program);
    }
    return std::make_shared<LibraryCpuCode>(std::move(functions));
  }

  LibraryNames names;
  std::vector<LibraryKernel> kernels;
  LoadedLibrary code;
  void (*set_threads)(int);
};

Library::Library(const std::string& directory, Where where)
    : impl_(api::guarded(where, [&] {
        return std::make_shared<const Impl>(directory, read_manifest(directory + "/manifest.json"));
      })) {}

const std::string& Library::name() const { return impl_->names.library; }

std::vector<Function> Library::functions() const {
  std::vector<Function> functions;
  for (const LibraryKernel& kernel : impl_->kernels) {
    if (std::ranges::count(functions, kernel.program.name, &Function::name) > 0) continue;
    functions.push_back(api::to_public(with_constant_inputs(kernel.program, {})));
  }
  return functions;
}

Kernel Library::kernel(std::string_view name, const Target& target, Where where) const {
  return api::guarded(where, [&] {
    const std::string family = family_of(api::to_internal(target).gpu);
    const LibraryKernel* found = impl_->find(name, family, false);
    if (found == nullptr) impl_->refuse(name, family);
    return api::Access::kernel(api::to_public(with_constant_inputs(found->program, {})), target,
                               impl_->load(*found, target));
  });
}

void Library::set_threads(int count) const { impl_->set_threads(count); }

}  // namespace strop::dsl::detail
