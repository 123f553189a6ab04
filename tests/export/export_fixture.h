#pragma once

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

#include "core/export/export.h"
#include "core/frontend/notation.h"
#include "core/schedule/text.h"
#include "core/support/files.h"
#include "tests/temp_folder.h"

namespace strop {

inline Program program_of(const std::string& text) {
  return parse_notation({"test.tc", text}).at(0);
}
inline Steps steps_of(const std::string& text) { return parse_steps({"test.schedule", text}); }

/// A matmul whose every path uses the pool.
inline LibraryKernel parallel_matmul() {
  return {.program = program_of(
              "def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }"),
          .variants = {{.sizes = {{"M", 4}, {"K", 3}, {"N", 5}},
                        .threads = 2,
                        .steps = steps_of("C: parallel n"),
                        .seconds = 0.25,
                        .device = "a \"test\" device"}},
          .fallback = steps_of("C: parallel m")};
}

/// An export, opened with every symbol bound at once.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& path)
      : handle_(dlopen(path.c_str(), RTLD_NOW), dlclose) {
    if (!handle_) throw std::runtime_error(dlerror());
  }

  /// The types of the arguments must be those of the C function.
  template <typename Result = int, typename... Arguments>
#ifdef __clang__
  __attribute__((no_sanitize("function")))  // Generated code has no type signature.
#endif
  Result
  call(const char* symbol, Arguments... arguments) const {
    void* address = dlsym(handle_.get(), symbol);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

/// Gives each test an empty directory.
class ExportTest : public testing::Test {
 protected:
  std::string path(const std::string& relative) const { return directory_ / relative; }

  ExportReport export_as(const std::string& name, std::vector<LibraryKernel> kernels,
                         const char* target = "cpu") const {
    const Target parsed = parse_target(target, 2);
    for (LibraryKernel& kernel : kernels) {
      if (!kernel.gpu) kernel.gpu = parsed.gpu;
    }
    return export_library({name, parsed.isa, std::move(kernels)}, path("dist"), "");
  }

  SharedLibrary load(const std::vector<LibraryKernel>& kernels, const char* target = "cpu") const {
    export_as("k", kernels, target);
    return SharedLibrary(path("dist/lib/libk.so"));
  }

  /// Runs a command in the directory, expects it to succeed and returns all that it printed.
  std::string shell(const std::string& command) const {
    const int status =
        std::system(("cd '" + directory_.path() + "' && (" + command + ") >log 2>&1").c_str());
    std::string output = read_file(path("log"));
    EXPECT_EQ(status, 0) << command << "\n" << output;
    return output;
  }

 private:
  TempFolder directory_;
};

}  // namespace strop
