#include "api/worker.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

#include "core/support/error.h"

namespace strop::api {
namespace {

namespace fs = std::filesystem;

fs::path find_library_folder() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&find_library_folder), &library) == 0) return {};
  std::error_code ignored;
  return fs::canonical(library.dli_fname, ignored).parent_path();
}

/// Found as the library is loaded: its path may be relative to a folder that the caller leaves.
const fs::path kLibraryFolder = find_library_folder();

}  // namespace

WorkerCommand worker_command(std::string_view purpose) {
  const fs::path installed = (kLibraryFolder / STROP_INSTALLED_PROGRAM).lexically_normal();
  for (const fs::path& program : {installed, kLibraryFolder.parent_path() / "bin/strop"}) {
    if (access(program.c_str(), X_OK) == 0) return {program, "worker"};
  }
  throw Error("{} needs the program {}, which is installed with this library", purpose,
              installed.string());
}

}  // namespace strop::api
