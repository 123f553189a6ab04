#include "tests/emulator/devices.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include "core/support/files.h"

namespace strop {
namespace {

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

/// For children: a process reads its path once, as it starts.
void add_to_library_path(const std::string& folder) {
  const char* path = std::getenv("LD_LIBRARY_PATH");
  set_variable("LD_LIBRARY_PATH", path == nullptr ? folder : folder + ":" + path);
}

/// From then on, `dlopen` finds it by its name alone.
void preload(const std::string& path) {
  if (dlopen(path.c_str(), RTLD_NOW) == nullptr) throw Error("{}", dlerror());
}

}  // namespace

void use_emulated_cuda() {
  add_to_library_path(STROP_EMULATOR_DIR);
  preload(STROP_EMULATOR_DIR "/libcuda.so.1");
  set_variable("STROP_NVRTC", STROP_EMULATOR_DIR "/libnvrtc.so.13");
}

void use_real_nvrtc() {
  const std::string fetched = STROP_FETCHED_NVRTC_DIR "/libnvrtc.so.13";
  if (std::filesystem::exists(fetched)) set_variable("STROP_NVRTC", fetched);
}

void use_pocl() {
  set_variable("OCL_ICD_VENDORS", "pocl.icd");
  set_variable("POCL_CACHE_DIR", STROP_POCL_CACHE_DIR);
}

void use_oclgrind(const std::string& log_path) {
  set_variable("OCL_ICD_VENDORS", STROP_OCLGRIND_ICD);
  set_variable("OCLGRIND_DATA_RACES", "1");
  set_variable("OCLGRIND_NUM_THREADS", "1");
  set_variable("OCLGRIND_LOG", log_path);
}

Mishap::Mishap(Kind kind) : kind_(kind) { set_variable("STROP_EMULATED_MISHAPS", folder_.path()); }

void Mishap::arm() const { write_file(folder_ / (kind_ == Fault ? "fault" : "hang"), ""); }

}  // namespace strop
