#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/ir/type.h"
#include "core/target/gpu.h"

namespace strop {

/// How a vector is loaded or stored with only some of its lanes.
enum class Masking : uint8_t {
  None,   ///< Lane by lane.
  Loads,  ///< Masked loads are cheap, and masked stores are not.
  Full,
};

/// An instruction set, as data.
struct Isa {
  std::string_view name;    ///< `avx512`, `avx2`, `sse2` or `neon`.
  std::string_view triple;  ///< For LLVM.
  std::string_view cpu;     ///< For LLVM: the oldest processor that the code must run on.
  int vector_bytes = 0;
  int vector_registers = 0;
  bool fma = false;
  Masking masking = Masking::None;
  bool converts_float16 = false;  ///< Whether it has instructions to and from float32.
};

/// Every instruction set that Strop compiles for, widest first within an architecture.
std::span<const Isa> all_isas();

/// In bytes; the first two levels are per core.
struct Caches {
  int64_t line = 64;
  int64_t l1 = int64_t{32} << 10;
  int64_t l2 = int64_t{512} << 10;
  int64_t l3 = int64_t{8} << 20;
};

/// What a kernel is compiled and scheduled for. Generated code depends on `isa` and `gpu` alone.
struct Target {
  Isa isa;  ///< With a GPU, the host's.
  Caches caches;
  int threads = 1;
  std::optional<Gpu> gpu;

  /// As `parse_target` reads it, with no ordinal: `cpu:avx2`, `cuda:sm_90`, `opencl`.
  std::string name() const;

  /// A GPU's vectors are its widest loads and stores.
  int64_t lanes(Type type) const { return (gpu ? 16 : isa.vector_bytes) / type.bytes(); }
};

/// Reads `cpu` (this machine's widest instruction set) or `cpu:ISA`, with this machine's caches; or
/// `cuda`, `cuda:ORDINAL`, `cuda:sm_90`, `opencl` or `opencl:ORDINAL`. It asks no driver: a GPU has
/// typical limits. Throws InputError, with the choices, for anything else.
Target parse_target(std::string_view name, int threads);

}  // namespace strop
