#include "tests/emulator/module.h"

#include <dlfcn.h>

#include <cstdlib>

#include "core/support/files.h"
#include "tests/emulator/translation.h"
#include "tests/temp_folder.h"

namespace strop::emulator {
namespace {

/// The sanitizers only put in calls, and the header answers them: ThreadSanitizer's announce each
/// load and store. Like NVRTC, this fuses multiplications with additions.
constexpr const char* kOptions =
    "-std=c++17 -O0 -w -march=native -fno-math-errno -fno-exceptions -fno-rtti -nostdinc "
    "-fPIC -fvisibility=hidden -fno-strict-aliasing -ftrivial-auto-var-init=pattern "
    "-fsanitize=thread,alignment,array-bounds,float-cast-overflow,integer-divide-by-zero,shift,"
    "signed-integer-overflow -fno-sanitize-thread-func-entry-exit -fno-sanitize-link-runtime "
    "-shared -nostdlib -fuse-ld=lld-19 -Wl,--threads=1";

std::shared_ptr<void> compile_and_load(const std::string& text) {
  const TempFolder folder;
  write_file(folder / "kernel.cpp", text);
  const std::string command = fmt::format(
      "cd '{0}' && '{1}' {2} -I '{3}' -include tests/emulator/cuda_on_host.h kernel.cpp "
      "-o kernel.so -lm -lc >log 2>&1",
      folder.path(), STROP_CLANG, kOptions, STROP_SOURCE_DIR);
  if (std::system(command.c_str()) != 0) {
    throw Error("it does not compile for the host:\n{}", read_file(folder / "log"));
  }
  void* library = dlopen((folder / "kernel.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error("it does not load on the host: {}", dlerror());
  return {library, dlclose};
}

}  // namespace

Module::Module(const std::string& source) {
  const Translation translation = translate(source);
  library_ = compile_and_load(translation.text);
  const auto symbol = [&](const std::string& name) {
    return dlsym(library_.get(), ("emulated_" + name).c_str());
  };
  const auto* bounds = static_cast<const std::byte* const*>(symbol("constants"));
  for (const auto& [name, most_threads] : translation.kernels) {
    kernels_[name] = {.name = name,
                      .entry = reinterpret_cast<Entry>(symbol("entry_" + name)),
                      .most_threads = most_threads,
                      .shared_memory = static_cast<std::byte*>(symbol("shared_memory")),
                      .constants = {bounds[0], bounds[1]}};
  }
}

const HostKernel* Module::find(const std::string& name) const {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? nullptr : &found->second;
}

}  // namespace strop::emulator
