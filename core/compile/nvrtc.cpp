#include "core/compile/nvrtc.h"

#include <dlfcn.h>
#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "core/runtime/cuda_driver.h"
#include "core/support/error.h"

namespace strop {
namespace {

constexpr int kSuccess = 0;
constexpr int kCompilationFailed = 6;
constexpr int kOldestMajor = 12;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// In reverse order, which puts later versions first.
std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  std::ranges::reverse(paths);
  return paths;
}

/// What to give `dlopen`, best first: the loader's own path, then toolkits,
/// conda and pip.
std::vector<std::string> usual_places() {
  std::vector<std::string> places{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"};
  const std::string home = environment("HOME");
  for (const std::string& prefix :
       {environment("CUDA_HOME"), environment("CUDA_PATH"), std::string("/usr/local/cuda"),
        environment("CONDA_PREFIX"), environment("VIRTUAL_ENV"),
        home.empty() ? home : home + "/.local", std::string("/usr/local")}) {
    if (prefix.empty()) continue;
    for (const char* folder : {"lib64", "lib", "lib/python3*/*-packages/nvidia/cu*/lib"}) {
      const auto paths = paths_matching(fmt::format("{}/{}/libnvrtc.so.*", prefix, folder));
      places.insert(places.end(), paths.begin(), paths.end());
    }
  }
  return places;
}

void* open_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  if (library == nullptr || folder.empty()) return library;
  // NVRTC opens its built-ins by name, which finds them in this folder only if
  // they are loaded.
  for (const std::string& builtins : paths_matching(folder / "libnvrtc-builtins.so.*")) {
    dlopen(builtins.c_str(), RTLD_NOW | RTLD_LOCAL);
  }
  return library;
}

/// Major and minor, or zeros.
std::pair<int, int> version_of(void* library) {
  std::pair<int, int> version;
  auto* function = reinterpret_cast<int (*)(int*, int*)>(dlsym(library, "nvrtcVersion"));
  if (function != nullptr) function(&version.first, &version.second);
  return version;
}

/// A driver loads the cubins of every NVRTC up to its own major version. With no driver, any will
/// do.
bool suits_driver(int major) {
  const int release = strop_cuda_release();
  return release == 0 || major <= release / 1000;
}

/// The first that suits the driver. Failing that, any can still compile for another machine.
void* find_library() {
  if (const std::string chosen = environment("STROP_NVRTC"); !chosen.empty()) {
    if (void* library = open_library(chosen)) return library;
    throw InputError("cannot open NVRTC where STROP_NVRTC says it is: {}", dlerror());
  }
  void* too_new = nullptr;
  for (const std::string& place : usual_places()) {
    void* library = open_library(place);
    const int major = library != nullptr ? version_of(library).first : 0;
    if (major < kOldestMajor) continue;
    if (suits_driver(major)) return library;
    if (too_new == nullptr) too_new = library;
  }
  if (too_new != nullptr) return too_new;
  throw InputError(
      "cannot find NVRTC 12 or later, which compiles CUDA: install CUDA's toolkit, conda's "
      "`cuda-nvrtc` or pip's `nvidia-cuda-nvrtc`, or set STROP_NVRTC to the path of libnvrtc.so");
}

/// The library stays open for good.
class Nvrtc {
 public:
  /// Reads one of a program's results.
  struct Getter {
    int (*size)(void* program, size_t* bytes);
    int (*contents)(void* program, char* to);
  };

  Nvrtc() : library_(find_library()) {
    version = version_of(library_);
    if (version.first < kOldestMajor) throw InputError("STROP_NVRTC must name NVRTC 12 or later");
    bind(error_text, "nvrtcGetErrorString");
    bind(count_architectures, "nvrtcGetNumSupportedArchs");
    bind(list_architectures, "nvrtcGetSupportedArchs");
    bind(create, "nvrtcCreateProgram");
    bind(destroy, "nvrtcDestroyProgram");
    bind(compile, "nvrtcCompileProgram");
    bind(log, "nvrtcGetProgramLog");
    bind(cubin, "nvrtcGetCUBIN");
    bind(ptx, "nvrtcGetPTX");
  }

  std::pair<int, int> version;
  const char* (*error_text)(int result) = nullptr;
  int (*count_architectures)(int* count) = nullptr;
  int (*list_architectures)(int* architectures) = nullptr;
  int (*create)(void** program, const char* source, const char* name, int header_count,
                const char* const* headers, const char* const* header_names) = nullptr;
  int (*destroy)(void** program) = nullptr;
  int (*compile)(void* program, int option_count, const char* const* options) = nullptr;
  Getter log{};
  Getter cubin{};
  Getter ptx{};

 private:
  template <typename Function>
  void bind(Function*& function, const std::string& symbol) {
    function = reinterpret_cast<Function*>(dlsym(library_, symbol.c_str()));
    if (function == nullptr) throw InputError("cannot use NVRTC: {}", dlerror());
  }

  void bind(Getter& getter, const std::string& symbol) {
    bind(getter.size, symbol + "Size");
    bind(getter.contents, symbol);
  }

  void* library_;
};

const Nvrtc& nvrtc() {
  static const Nvrtc kLibrary;
  return kLibrary;
}

void check(int result) {
  if (result != kSuccess) throw Error("NVRTC failed: {}", nvrtc().error_text(result));
}

void require_architecture(int architecture) {
  int count = 0;
  check(nvrtc().count_architectures(&count));
  std::vector<int> known(count);
  check(nvrtc().list_architectures(known.data()));
  if (std::ranges::find(known, architecture) != known.end()) return;
  throw InputError(
      "NVRTC {}.{} cannot compile for sm_{}: install a later one, or name an architecture that it "
      "has, of which `cuda:sm_{}` is the latest",
      nvrtc().version.first, nvrtc().version.second, architecture, std::ranges::max(known));
}

std::string bytes_of(void* program, const Nvrtc::Getter& getter) {
  size_t size = 0;
  check(getter.size(program, &size));
  std::string bytes(size, '\0');
  check(getter.contents(program, bytes.data()));
  return bytes;
}

std::string text_of(void* program, const Nvrtc::Getter& getter) {
  std::string text = bytes_of(program, getter);
  if (text.ends_with('\0')) text.pop_back();
  return text;
}

/// Beside a driver, such an NVRTC keeps its results, and then has no report of their registers.
bool has_cache() { return nvrtc_version() >= std::pair(12, 9); }

/// The number before the first `unit` in `text`, or 0.
int64_t number_before(const std::string& text, std::string_view unit) {
  const size_t end = text.find(unit);
  if (end == std::string::npos || end == 0) return 0;
  const size_t begin = text.find_last_not_of("0123456789", end - 1) + 1;
  return std::strtoll(text.c_str() + begin, nullptr, 10);
}

}  // namespace

void require_nvrtc() { nvrtc(); }

void require_nvrtc_to_run(int architecture) {
  const auto [major, minor] = nvrtc_version();
  if (!suits_driver(major)) {
    throw InputError(
        "NVRTC {0}.{1} is too new for NVIDIA's driver, which is of CUDA {2}: update the driver, or "
        "install NVRTC {2}, which is pip's `nvidia-cuda-nvrtc-cu{2}`",
        major, minor, strop_cuda_release() / 1000);
  }
  require_architecture(architecture);
}

std::pair<int, int> nvrtc_version() { return nvrtc().version; }

CudaBinary compile_cuda(const std::string& source, int architecture) {
  require_architecture(architecture);
  void* program = nullptr;
  check(nvrtc().create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<void*, int (*)(void**)> owner(&program, nvrtc().destroy);

  // A real architecture, since PTX alone is not checked against what the device
  // has.
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  std::vector options{target.c_str(), "--std=c++17", "--device-int128", "--ptxas-options=-v"};
  if (has_cache()) options.push_back("--no-cache");
  const int result = nvrtc().compile(program, static_cast<int>(options.size()), options.data());
  std::string log = text_of(program, nvrtc().log);
  if (result == kCompilationFailed) throw InternalError("NVRTC refuses the kernel:\n{}", log);
  if (result != kSuccess) throw Error("NVRTC failed: {}\n{}", nvrtc().error_text(result), log);
  return {bytes_of(program, nvrtc().cubin), text_of(program, nvrtc().ptx), std::move(log)};
}

void read_resources(const std::string& log, LaunchResources& launch) {
  const size_t start = log.find(fmt::format("Function properties for {}\n", launch.symbol));
  if (start == std::string::npos) return;
  const std::string report = log.substr(start);
  launch.registers = static_cast<int>(number_before(report, " registers"));
  launch.spill_bytes = number_before(report, " bytes spill stores");
  launch.stack_bytes = number_before(report, " bytes stack frame");
}

}  // namespace strop
