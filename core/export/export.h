#pragma once

#include <string>

#include "core/export/library.h"
#include "core/export/manifest.h"
#include "core/export/verifier.h"

namespace strop {

struct ExportReport {
  FileDigests files;
  Verification checks;
};

/// Under an export's directory.
std::string shared_library_path(const std::string& name);

/// Builds the library, verifies it, and only then replaces its files under `directory`: the header,
/// the shared and the static library, CMake and pkg-config files, the self-test and the manifest.
/// `verifier` is as for `verify_library`.
ExportReport export_library(const Library& library, const std::string& directory,
                            const std::string& verifier);

}  // namespace strop
