// The test double of NVRTC. It compiles nothing: its results carry the source to the driver's.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>

#include "tests/emulator/image.h"

namespace {

using strop::emulator::Image;

enum Result { kSuccess = 0, kInvalidInput = 3, kInvalidProgram = 4, kInvalidOption = 5 };

constexpr std::array kArchitectures{75, 80, 86, 89, 90, 100, 120};

Result size_of(const Image* program, const char* format, size_t* size) {
  if (program == nullptr || program->architecture == 0) return kInvalidProgram;
  *size = Image{format, program->architecture, program->source}.text().size() + 1;
  return kSuccess;
}

Result copy_of(const Image* program, const char* format, char* bytes) {
  if (program == nullptr || program->architecture == 0) return kInvalidProgram;
  *std::ranges::copy(Image{format, program->architecture, program->source}.text(), bytes).out = 0;
  return kSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

const char* nvrtcGetErrorString(Result result) {
  return result == kSuccess ? "NVRTC_SUCCESS" : "NVRTC_ERROR_INVALID_INPUT";
}

/// A copy of the library has the major version that its name ends in.
Result nvrtcVersion(int* major, int* minor) {
  Dl_info library{};
  dladdr(kArchitectures.data(), &library);
  *major = std::stoi(std::strrchr(library.dli_fname, '.') + 1);
  *minor = 0;
  return kSuccess;
}

Result nvrtcGetNumSupportedArchs(int* count) {
  *count = kArchitectures.size();
  return kSuccess;
}

Result nvrtcGetSupportedArchs(int* architectures) {
  std::ranges::copy(kArchitectures, architectures);
  return kSuccess;
}

Result nvrtcCreateProgram(Image** program, const char* source, const char* /*name*/, int headers,
                          const char* const* /*texts*/, const char* const* /*names*/) {
  if (program == nullptr || source == nullptr || headers != 0) return kInvalidInput;
  *program = new Image{.source = source};
  return kSuccess;
}

Result nvrtcDestroyProgram(Image** program) {
  if (program == nullptr || *program == nullptr) return kInvalidProgram;
  delete *program;
  *program = nullptr;
  return kSuccess;
}

Result nvrtcCompileProgram(Image* program, int count, const char* const* options) {
  constexpr std::string_view kArchitecture = "--gpu-architecture=sm_";
  if (program == nullptr) return kInvalidProgram;
  for (const char* option : std::span(options, count)) {
    if (!std::string_view(option).starts_with(kArchitecture)) continue;
    program->architecture = std::stoi(option + kArchitecture.size());
  }
  return std::ranges::count(kArchitectures, program->architecture) != 0 ? kSuccess : kInvalidOption;
}

Result nvrtcGetProgramLogSize(const Image* /*program*/, size_t* size) {
  *size = 1;
  return kSuccess;
}

Result nvrtcGetProgramLog(const Image* /*program*/, char* log) {
  *log = 0;
  return kSuccess;
}

Result nvrtcGetCUBINSize(const Image* program, size_t* size) {
  return size_of(program, "cubin", size);
}
Result nvrtcGetCUBIN(const Image* program, char* bytes) { return copy_of(program, "cubin", bytes); }
Result nvrtcGetPTXSize(const Image* program, size_t* size) { return size_of(program, "ptx", size); }
Result nvrtcGetPTX(const Image* program, char* bytes) { return copy_of(program, "ptx", bytes); }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
