// The runtime declares both drivers by hand, and so does the double of CUDA's. This holds the
// runtime's declarations to the makers' own headers.

#include "tests/export/export_fixture.h"

namespace strop {
namespace {

/// `void*` stands for any handle or address, and other pointers must point to the same width.
constexpr const char* kComparison = R"(
  #include <cstddef>
  #include <type_traits>

  template <typename Ours, typename Theirs>
  constexpr bool is_passed_alike() {
    using Target = std::remove_pointer_t<Ours>;
    if constexpr (std::is_void_v<Target> || !std::is_pointer_v<Ours>) {
      return sizeof(Ours) == sizeof(Theirs) &&
             std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
    } else {
      return std::is_pointer_v<Theirs> && is_passed_alike<Target, std::remove_pointer_t<Theirs>>();
    }
  }

  template <typename A, typename... Ours, typename B, typename... Theirs>
  constexpr bool is_called_alike(A (*)(Ours...), B (*)(Theirs...)) {
    return is_passed_alike<A, B>() && (is_passed_alike<Ours, Theirs>() && ...);
  }

  #define CONSTANT(name, official_name, value) static_assert((long)name == (long)official_name, #name);
  #define FUNCTION(Driver, name, symbol) \
    static_assert(is_called_alike(decltype(Driver::name)(), decltype(&symbol)()), #symbol);
)";

class Declarations : public ExportTest {
 protected:
  void compile(const std::string& checks, const std::string& options = "") const {
    write_file(path("checks.cpp"), kComparison + checks);
    shell(STROP_CXX " -std=c++17 -fsyntax-only -w -I" STROP_SOURCE_DIR " checks.cpp " + options);
  }
};

TEST_F(Declarations, MatchCudasHeader) {
  // The header renames a function to its latest version. Only one of ours is older, as the drivers
  // before 570 lack its successor.
  compile(R"(
    #include <cuda.h>
    #include <string_view>
    #include "core/runtime/cuda_driver.h"

    #define QUOTE(symbol) std::string_view(#symbol)
    #define CHECK(name, symbol, ...) FUNCTION(StropCudaDriver, name, symbol) \
      static_assert(QUOTE(symbol) == #symbol || QUOTE(name) == "elapsed_time", #symbol);
    STROP_CUDA_FUNCTIONS(CHECK)
    STROP_CUDA_CONSTANTS(CONSTANT)
    static_assert(offsetof(StropCudaPool, handle_types) == offsetof(CUmemPoolProps, handleTypes));
    static_assert(offsetof(StropCudaPool, location_type) == offsetof(CUmemPoolProps, location.type));
    static_assert(offsetof(StropCudaPool, device) == offsetof(CUmemPoolProps, location.id));
  )",
          // The PyTorch of the Python tests brings a copy.
          "-I$(echo " STROP_SOURCE_DIR
          "/build/venv/lib/*/site-packages/nvidia/cu13/include) "
          "-I${CUDA_HOME:-/usr/local/cuda}/include");
}

TEST_F(Declarations, MatchOpenClsHeader) {
  compile(R"(
    #define CL_TARGET_OPENCL_VERSION 120
    #include <CL/cl.h>
    #include <CL/cl_ext.h>
    #include "core/runtime/opencl_driver.h"

    #define CHECK(Result, name, symbol, ...) FUNCTION(StropOpenClDriver, name, symbol)
    STROP_OPENCL_FUNCTIONS(CHECK)
    STROP_OPENCL_CONSTANTS(CONSTANT)
  )");
}

}  // namespace
}  // namespace strop
