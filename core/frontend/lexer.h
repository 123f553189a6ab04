#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "core/support/source.h"

namespace strop::notation {

struct Token {
  enum class Kind : uint8_t { Name, Keyword, Integer, Real, Symbol, End };

  Kind kind = Kind::End;
  std::string text;
  Span span;
};

/// The tokens of a source with its template holes filled, then an End. Throws SourceError.
std::vector<Token> tokenize(const Source& source, const Defines& defines);

}  // namespace strop::notation
