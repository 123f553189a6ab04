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

/// An instruction that multiplies narrow numbers, and sums as many neighbouring products as fill a
/// 32-bit lane of each factor.
struct DotInstruction {
  std::string_view intrinsic;  ///< For LLVM.
  int vector_bytes = 0;
  Type left;
  Type right;
  bool accumulates = false;  ///< Whether it adds the sum to a third vector.
  unsigned extension = 0;    ///< The `Extension::bit` that it needs, if any.

  int64_t group() const { return 4 / left.bytes(); }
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
  bool converts_float16 = false;         ///< Whether it has instructions to and from float32.
  std::span<const DotInstruction> dots;  ///< Best first, whether their extensions are on or not.
  unsigned extensions = 0;               ///< The `Extension::bit` of each that is on.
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

  /// As `parse_target` reads it, with no ordinal: `cpu:avx512+vnni`, `cuda:sm_90`, `opencl`.
  std::string name() const;

  /// A GPU's vectors are its widest loads and stores.
  int64_t lanes(Type type) const { return (gpu ? 16 : isa.vector_bytes) / type.bytes(); }
};

/// Reads `cpu` (this machine's widest instruction set and its usual extensions), `cpu:ISA` or
/// `cpu:ISA+EXTENSION`, with this machine's caches; or `cuda`, `cuda:ORDINAL`, `cuda:sm_90`,
/// `opencl` or `opencl:ORDINAL`. It asks no driver: a GPU has typical limits. Throws InputError,
/// with the choices, for anything else.
Target parse_target(std::string_view name, int threads);

}  // namespace strop
