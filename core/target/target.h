#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/ir/type.h"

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

/// What a kernel is compiled and scheduled for. Generated code depends on `isa` alone.
struct Target {
  Isa isa;
  Caches caches;
  int threads = 1;

  /// As `parse_target` reads it: `cpu:avx2`.
  std::string name() const { return "cpu:" + std::string(isa.name); }
  int64_t lanes(Type type) const { return isa.vector_bytes / type.bytes(); }
};

/// Reads `cpu` (this machine's widest instruction set) or `cpu:ISA`, with this machine's caches.
/// Throws InputError, with the choices, for anything else.
Target parse_target(std::string_view name, int threads);

}  // namespace strop
