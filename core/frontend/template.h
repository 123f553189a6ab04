#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "core/support/source.h"

namespace strop::notation {

/// Text with its holes filled, which remembers where in the source each byte came from.
struct FilledText {
  std::string text;
  std::vector<Span> origins;  ///< One for each byte, and one for the end.

  /// The part of the source that the bytes [begin, end) stand for.
  Span origin(size_t begin, size_t end) const {
    return {origins[begin].begin, origins[end > begin ? end - 1 : begin].end};
  }
};

/// Replaces each `{name}` by its value, and `{{` and `}}` by single braces. None of these can occur
/// in plain notation, so every source goes through here. Comments are dropped first.
FilledText fill_template(const Source& source, const Defines& defines);

}  // namespace strop::notation
