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

/// Where a library's files go, under the directory.
struct FilePaths {
  explicit FilePaths(const std::string& name)
      : header(fmt::format("include/{}.h", name)),
        shared(shared_library_path(name)),
        archive(fmt::format("lib/lib{}.a", name)),
        cmake(fmt::format("lib/cmake/{0}/{0}Config.cmake", name)),
        pkg_config(fmt::format("lib/pkgconfig/{}.pc", name)),
        self_test(fmt::format("test/{}_test.c", name)) {}

  std::string header, shared, archive, cmake, pkg_config, self_test;
};

/// Whether the file is there. Throws InputError if it lacks the mark that Strop's would have.
bool check_is_ours(const std::filesystem::path& path, std::string_view mark) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || is_empty(path, ignored)) return false;
  if (read_file(path).find(mark) == std::string::npos) {
    throw InputError(
        "{} is not Strop's, and an export would replace it: move it, or choose another directory",
        path.string());
  }
  return true;
}

void check_replaces_only_ours(const std::filesystem::path& directory, const FilePaths& paths,
                              const LibraryNames& names) {
  constexpr std::string_view kTextMark = "by Strop";
  check_is_ours(directory / kManifestPath, kManifestFormatKey);
  for (const std::string& path : {paths.cmake, paths.pkg_config, paths.self_test}) {
    check_is_ours(directory / path, kTextMark);
  }
  // The header vouches for binaries that were damaged.
  if (check_is_ours(directory / paths.header, kTextMark)) return;
  for (const std::string& path : {paths.shared, paths.archive}) {
    check_is_ours(directory / path, names.set_thread_pool());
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

std::string shared_library_path(const std::string& name) {
  return fmt::format("lib/lib{}.so", name);
}

ExportReport export_library(const Library& library, const std::string& directory,
                            const std::string& verifier) {
  if (library.kernels.empty()) throw InputError("a library needs at least one kernel");
  const std::string& name = library.name;
  check_names(library.kernels, {name});
  const FilePaths paths(name);
  check_replaces_only_ours(directory, paths, {name});

  const LibraryBinaries binaries = build_library(library);
  std::vector<OutputFile> files{
      {paths.header, header_text(library)},      {paths.shared, binaries.shared},
      {paths.archive, binaries.archive},         {paths.cmake, cmake_config_text(name)},
      {paths.pkg_config, pkg_config_text(name)}, {paths.self_test, self_test_text(library)}};
  ExportReport report;
  for (const OutputFile& file : files) report.files[file.path] = sha256(file.bytes);
  files.push_back({kManifestPath, manifest_text(library, report.files)});

  report.checks = verify(files.back().bytes, binaries.shared, verifier);
  replace_files(directory, files);
  return report;
}

}  // namespace strop
