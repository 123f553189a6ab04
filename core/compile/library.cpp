#include "core/compile/library.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <map>

#include "core/codegen/llvm/emit.h"
#include "core/codegen/llvm/entry_points.h"
#include "core/codegen/llvm/link.h"
#include "core/compile/c_api.h"
#include "core/compile/file_set.h"
#include "core/compile/gpu_code.h"
#include "core/compile/manifest.h"
#include "core/compile/package_files.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/lower/lower.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "core/target/program_isa.h"

namespace strop {
namespace {

constexpr const char* kManifestPath = "manifest.json";

void check_manifest_is_ours(const std::string& directory) {
  const std::filesystem::path path = std::filesystem::path(directory) / kManifestPath;
  std::error_code ignored;
  if (is_regular_file(path, ignored) && !is_manifest(read_file(path))) {
    throw InputError("{} is not Strop's, and an export would replace it: choose another directory",
                     path.string());
  }
}

/// Equal for functions that pack alike, and so can share one copy of the weights.
std::string packing_text(Function function) {
  function.parameters.clear();
  function.requirements.clear();
  function.body = block({});
  return to_string(function);
}

/// Gathers the code of a library's kernels: a processor's in object files, and a GPU's in plans.
class LibraryCompiler {
 public:
  explicit LibraryCompiler(const LibraryNames& names)
      : names_(names),
        interface_{.set_threads = names.set_threads(), .error_string = names.error_string()} {}

  /// Hidden symbols still meet when static libraries are linked, so those of the variants and the
  /// fallback start with the function's name.
  void add(const LibraryKernel& kernel, Target target) {
    const std::string function = names_.function(kernel);
    EntryPoint entry{.symbol = function, .program = kernel.program, .fallback = function + ".any"};
    if (kernel.gpu) entry.api = kernel.gpu->api;
    target.gpu = kernel.gpu;
    target.isa = isa_for(kernel.program, target.isa);
    packers_.clear();
    compile(kernel.program, kernel.fallback, target, entry.fallback);
    for (const OpenVariant& variant : kernel.open_variants) {
      const std::string symbol = fmt::format("{}.open{}", function, entry.specialized.size());
      entry.specialized.push_back({symbol, variant.sizes});
      compile(specialize(kernel.program, variant.sizes), variant.steps, target, symbol);
    }
    for (const TunedVariant& variant : kernel.variants) {
      const std::string symbol = fmt::format("{}.tuned{}", function, entry.specialized.size());
      target.threads = kernel.gpu ? 1 : variant.threads;
      size_values(kernel.program, variant.sizes);  // Names any that are missing.
      entry.specialized.push_back({symbol, variant.sizes, target.threads});
      compile(specialize(kernel.program, variant.sizes), variant.steps, target, symbol);
    }
    if (takes_weights(kernel)) entry.weights = weights_interface(kernel);
    interface_.entry_points.push_back(std::move(entry));
  }

  std::vector<ObjectFile> finish(const Isa& isa) && {
    objects_.push_back({names_.library + ".o", emit_entry_points(interface_, isa)});
    return std::move(objects_);
  }

 private:
  void compile(const Program& program, const Steps& steps, const Target& target,
               const std::string& symbol) {
    const Function function = lower(program, steps, target);
    if (target.gpu) {
      interface_.plans[symbol] = compile_for_gpu(function, *target.gpu).object;
    } else {
      objects_.push_back(
          {symbol + ".o", emit_kernel(function, target, symbol, CodeFormat::Object)});
    }
    if (!function.packing) return;
    const Packer own{packer_symbol(symbol), packed_bytes(function)};
    packers_.try_emplace(packing_text(function), own).first->second.kernels.push_back(symbol);
  }

  WeightsInterface weights_interface(const LibraryKernel& kernel) const {
    WeightsInterface weights{.pack = names_.pack(kernel), .free = names_.free(kernel)};
    std::string all = names_.function(kernel) + serialize(kernel.program);
    for (const auto& [text, packer] : packers_) {
      weights.packers.push_back(packer);
      all += text + join(packer.kernels);
    }
    for (const TunedVariant& variant : kernel.variants) all += fmt::format("{}", variant.sizes);
    for (const OpenVariant& variant : kernel.open_variants) all += fmt::format("{}", variant.sizes);
    weights.tag = std::stoull(digest(all).substr(0, 16), nullptr, 16);
    return weights;
  }

  const LibraryNames& names_;
  LibraryInterface interface_;
  std::vector<ObjectFile> objects_;
  std::map<std::string, Packer> packers_;  ///< Of the latest kernel, by `packing_text`.
};

std::vector<ObjectFile> compile_library(const std::vector<LibraryKernel>& kernels,
                                        const Target& target, const LibraryNames& names) {
  LibraryCompiler compiler(names);
  for (const LibraryKernel& kernel : kernels) compiler.add(kernel, target);
  return std::move(compiler).finish(target.isa);
}

/// The target with just the extensions that one of the kernels can use.
Target needed_target(const std::vector<LibraryKernel>& kernels, Target target) {
  unsigned extensions = 0;
  for (const LibraryKernel& kernel : kernels) {
    extensions |= isa_for(kernel.program, target.isa).extensions;
  }
  target.isa.extensions = extensions;
  return target;
}

}  // namespace

void export_library(std::vector<LibraryKernel> kernels, const Target& target,
                    const std::string& directory, const std::string& name) {
  if (kernels.empty()) throw InputError("a library needs at least one kernel");
  const Target needed = needed_target(kernels, target);
  for (LibraryKernel& kernel : kernels) {
    if (!kernel.gpu) kernel.gpu = target.gpu;
  }
  const LibraryNames names{name};
  check_names(kernels, names);
  check_manifest_is_ours(directory);

  const std::vector<ObjectFile> objects = compile_library(kernels, needed, names);
  const std::string soname = "lib" + name + ".so";
  replace_files(directory,
                {{fmt::format("include/{}.h", name), header_text(kernels, needed, names)},
                 {"lib/" + soname, link_shared_library(objects, soname)},
                 {fmt::format("lib/lib{}.a", name), make_static_library(objects)},
                 {fmt::format("lib/cmake/{0}/{0}Config.cmake", name), cmake_config_text(name)},
                 {fmt::format("lib/pkgconfig/{}.pc", name), pkg_config_text(name)},
                 {kManifestPath, manifest_text(kernels, needed, names)}});
}

}  // namespace strop
