// Makes libraries of object files inside this process, so that exporting needs no toolchain.
#pragma once

#include <string>
#include <vector>

#include "core/target/target.h"

namespace strop {

struct ObjectFile {
  std::string name;  ///< A file name, unique in its library.
  std::string bytes;
};

/// The bytes of a shared library that depends on libc and libm alone, for the architecture of
/// `isa`. Throws Error, naming the symbol, if the objects need anything else.
std::string link_shared_library(const std::vector<ObjectFile>& objects, const std::string& soname,
                                const Isa& isa);

/// The bytes of a static library with a symbol index. Equal objects give equal bytes.
std::string make_static_library(const std::vector<ObjectFile>& objects);

}  // namespace strop
