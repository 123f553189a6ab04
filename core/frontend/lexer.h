#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/frontend/notation.h"
#include "core/ir/type.h"
#include "core/support/source.h"

namespace strop::notation {

struct Token {
  enum class Kind : uint8_t { Name, Keyword, TypeName, Integer, Real, Symbol, End };

  Kind kind = Kind::End;
  std::string text;
  Span span;
};

/// The tokens of a source with its template holes filled, then an End. Throws SourceError.
std::vector<Token> tokenize(const Source& source, const Defines& defines);

/// The type that the notation spells so: NumPy's names, `float` and `double`.
std::optional<Type> type_named(std::string_view name);

}  // namespace strop::notation
