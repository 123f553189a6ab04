// Instructions that only some processors of an instruction set have.
#pragma once

#include <string_view>
#include <vector>

#include "core/target/target.h"

namespace strop {

constexpr unsigned kAvxVnni = 1;
constexpr unsigned kAvx512Vnni = 2;
constexpr unsigned kAvx512Bf16 = 4;
constexpr unsigned kNeonDot = 8;

struct Extension {
  std::string_view isa;
  std::string_view name;      ///< As in `cpu:avx512+vnni`.
  std::string_view features;  ///< For LLVM.
  unsigned bit = 0;
  bool usual = true;  ///< If not, it changes the arithmetic, and is on only where it is named.
};

/// Those that the instruction set can have, and those that are on.
std::vector<Extension> possible_extensions(const Isa& isa);
std::vector<Extension> enabled_extensions(const Isa& isa);

/// The bits of those that this machine has.
unsigned host_extensions();

/// The instruction set, with the usual extensions that this machine has.
Isa with_host_extensions(Isa isa);

}  // namespace strop
