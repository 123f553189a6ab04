#include "core/compile/library.h"

#include <filesystem>

#include "core/codegen/llvm/emit.h"
#include "core/codegen/llvm/entry_points.h"
#include "core/codegen/llvm/link.h"
#include "core/compile/c_api.h"
#include "core/compile/file_set.h"
#include "core/compile/manifest.h"
#include "core/compile/package_files.h"
#include "core/lower/lower.h"
#include "core/support/error.h"
#include "core/support/files.h"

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

ObjectFile compile_kernel(const Program& program, const Steps& steps, const Target& target,
                          const std::string& symbol) {
  return {symbol + ".o",
          emit_kernel(lower(program, steps, target), target, symbol, CodeFormat::Object)};
}

/// Adds an object for each variant and for the fallback. Hidden symbols still meet when static
/// libraries are linked, so theirs start with the function's name.
EntryPoint compile_kernels(const LibraryKernel& kernel, const Target& target,
                           const std::string& function, std::vector<ObjectFile>& objects) {
  EntryPoint entry{.symbol = function, .program = kernel.program, .fallback = function + ".any"};
  objects.push_back(compile_kernel(kernel.program, kernel.fallback, target, entry.fallback));
  for (const TunedVariant& variant : kernel.variants) {
    const std::string symbol = fmt::format("{}.tuned{}", function, entry.specialized.size());
    entry.specialized.push_back(
        {symbol, size_values(kernel.program, variant.sizes), variant.threads});
    Target tuned_for = target;
    tuned_for.threads = variant.threads;
    objects.push_back(compile_kernel(specialize(kernel.program, variant.sizes), variant.steps,
                                     tuned_for, symbol));
  }
  return entry;
}

std::vector<ObjectFile> compile_library(const std::vector<LibraryKernel>& kernels,
                                        const Target& target, const LibraryNames& names) {
  std::vector<ObjectFile> objects;
  LibraryInterface interface{.set_threads = names.set_threads(),
                             .error_string = names.error_string()};
  for (const LibraryKernel& kernel : kernels) {
    interface.entry_points.push_back(
        compile_kernels(kernel, target, names.function(kernel.program), objects));
  }
  objects.push_back({names.library + ".o", emit_entry_points(interface, target.isa)});
  return objects;
}

}  // namespace

void export_library(const std::vector<LibraryKernel>& kernels, const Target& target,
                    const std::string& directory, const std::string& name) {
  if (kernels.empty()) throw InputError("a library needs at least one kernel");
  const LibraryNames names{name};
  check_names(kernels, names);
  check_manifest_is_ours(directory);

  const std::vector<ObjectFile> objects = compile_library(kernels, target, names);
  const std::string soname = "lib" + name + ".so";
  replace_files(directory,
                {{fmt::format("include/{}.h", name), header_text(kernels, target, names)},
                 {"lib/" + soname, link_shared_library(objects, soname)},
                 {fmt::format("lib/lib{}.a", name), make_static_library(objects)},
                 {fmt::format("lib/cmake/{0}/{0}Config.cmake", name), cmake_config_text(name)},
                 {fmt::format("lib/pkgconfig/{}.pc", name), pkg_config_text(name)},
                 {kManifestPath, manifest_text(kernels, target, names)}});
}

}  // namespace strop
