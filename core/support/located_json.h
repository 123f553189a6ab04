// JSON as people type it, read so that each value can be blamed on its place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/support/source.h"

namespace strop {

struct JsonNode {
  enum class Kind : uint8_t { Null, Boolean, Number, String, List, Object };

  Kind kind = Kind::Null;
  Span span;
  std::string text;             ///< A string's value. Any other scalar as it was typed.
  std::vector<JsonNode> items;  ///< A list's items or an object's members, in their order.
  std::string key;              ///< Of a member.
  Span key_span;
};

/// Allows trailing commas, and comments after `//` or `#` or within `/* */`. Throws SourceError
/// for bad syntax, a key that an object has twice, and absurdly deep nesting.
JsonNode parse_json(const Source& source);

}  // namespace strop
