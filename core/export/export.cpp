#include "core/export/export.h"

#include <filesystem>
#include <utility>
#include <vector>

#include "core/codegen/llvm/sha256.h"
#include "core/export/c_api.h"
#include "core/export/file_set.h"
#include "core/export/package_files.h"
#include "core/export/self_test_text.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/temporary_directory.h"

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

/// Through files, so that it also proves that the manifest can be read back.
Verification verify(const std::string& manifest, const std::string& shared,
                    const std::string& verifier) {
  const TemporaryDirectory folder;
  write_file(folder.file(kManifestPath), manifest);
  write_file(folder.file("library.so"), shared);
  return verify_library(folder.file(kManifestPath), folder.file("library.so"), verifier);
}

}  // namespace

ExportReport export_library(const Library& library, const std::string& directory,
                            const std::string& verifier) {
  if (library.kernels.empty()) throw InputError("a library needs at least one kernel");
  const std::string& name = library.name;
  check_names(library.kernels, {name});
  check_manifest_is_ours(directory);

  const LibraryBinaries binaries = build_library(library);
  std::vector<OutputFile> files{
      {fmt::format("include/{}.h", name), header_text(library)},
      {fmt::format("lib/lib{}.so", name), binaries.shared},
      {fmt::format("lib/lib{}.a", name), binaries.archive},
      {fmt::format("lib/cmake/{0}/{0}Config.cmake", name), cmake_config_text(name)},
      {fmt::format("lib/pkgconfig/{}.pc", name), pkg_config_text(name)},
      {fmt::format("test/{}_test.c", name), self_test_text(library)}};
  ExportReport report;
  for (const OutputFile& file : files) report.files[file.path] = sha256(file.bytes);
  files.push_back({kManifestPath, manifest_text(library, report.files)});

  report.checks = verify(files.back().bytes, binaries.shared, verifier);
  replace_files(directory, files);
  return report;
}

}  // namespace strop
