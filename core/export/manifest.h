// An export's lock file: JSON for people to read, with all that it takes to build the library
// again.
#pragma once

#include <map>
#include <string>

#include "core/export/library.h"

namespace strop {

constexpr const char* kManifestFormatKey = "strop_manifest";
constexpr int kManifestFormat = 1;

/// The SHA-256 of each file, by its path under the export's directory.
using FileDigests = std::map<std::string, std::string>;

struct Manifest {
  Library library;
  std::string made_by;  ///< The `strop_version` that wrote it.
  FileDigests files;
};

std::string manifest_text(const Library& library, const FileDigests& files);

/// Throws InputError, with the place, for anything that is damaged, unknown or illegal.
Manifest read_manifest(const std::string& path);

/// Calls `visit(key, field)` for each of a GPU's properties that a manifest holds beside its
/// target.
void visit_gpu_properties(auto& gpu, const auto& visit) {
  visit("most_threads", gpu.most_threads);
  visit("most_block", gpu.most_block);
  visit("most_grid", gpu.most_grid);
  visit("shared_bytes", gpu.shared_bytes);
  visit("registers", gpu.registers);
  visit("subgroup", gpu.subgroup);
  visit("async_copies", gpu.async_copies);
  visit("tensor_cores", gpu.tensor_cores);
  visit("float64", gpu.float64);
  visit("is_processor", gpu.is_processor);
}

}  // namespace strop
