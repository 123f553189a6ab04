#pragma once

#include <string>

#include "core/frontend/notation.h"

namespace strop {

/// The first kernel of the text, with any sizes that are given.
inline Program kernel(const std::string& text, const Sizes& sizes = {}) {
  return specialize(parse_notation({"kernel.tc", text}).at(0), sizes);
}

/// The same for a file of the examples folder.
inline Program example(const std::string& name, const Sizes& sizes = {}) {
  return kernel(read_source(STROP_SOURCE_DIR "/examples/" + name + ".tc").text, sizes);
}

}  // namespace strop
