#include "core/codegen/llvm/platform.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <memory>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/target/family.h"
#include "core/target/host.h"

namespace strop {

// The build makes these. The last three are empty if it had no C library for AArch64.
std::string_view native_runtime();
std::string_view aarch64_runtime();
std::string_view aarch64_libc();
std::string_view aarch64_libm();

namespace {

/// If not, the architecture is AArch64, and this build has its files.
bool is_native(const Isa& isa) {
  if (host_runs(baseline_of(isa))) return true;
  if (!isa.triple.starts_with("aarch64")) {
    throw InputError("cannot export for `cpu:{}` on this machine: export on an x86-64 one",
                     isa.name);
  }
  if (aarch64_runtime().empty()) {
    throw InputError(
        "cannot export for `cpu:{}`: this Strop was built without the C library of AArch64; "
        "install "
        "libc6-dev-arm64-cross, and build it again",
        isa.name);
  }
  return false;
}

/// Asks the dynamic loader, since a machine with no compiler has no `libc.so` for `-lc` to find.
std::string system_library_path(const char* soname) {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(soname, RTLD_LAZY), dlclose);
  const link_map* loaded = nullptr;
  if (!library || dlinfo(library.get(), RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
    throw Error("cannot find {}: {}", soname, dlerror());
  }
  return loaded->l_name;
}

}  // namespace

std::string_view runtime_for(const Isa& isa) {
  return is_native(isa) ? native_runtime() : aarch64_runtime();
}

std::vector<std::string> c_libraries_for(const Isa& isa, const TemporaryDirectory& scratch) {
  if (is_native(isa)) return {system_library_path(LIBM_SO), system_library_path(LIBC_SO)};
  std::vector<std::string> paths{scratch.file("libm.so"), scratch.file("libc.so")};
  write_file(paths[0], aarch64_libm());
  write_file(paths[1], aarch64_libc());
  return paths;
}

}  // namespace strop
