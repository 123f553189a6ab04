// What an exported library needs of its architecture. For this folder alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/temporary_directory.h"
#include "core/target/target.h"

namespace strop {

// Both throw InputError if this build cannot export for the architecture of `isa`.

/// All of `core/runtime`, as one module of bitcode.
std::string_view runtime_for(const Isa& isa);

/// The paths of libm and libc, for the linker: this machine's own, or for another architecture
/// stand-ins with just the symbols, which it writes in `scratch`.
std::vector<std::string> c_libraries_for(const Isa& isa, const TemporaryDirectory& scratch);

}  // namespace strop
