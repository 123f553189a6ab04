#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/frontend/ast.h"
#include "core/ir/facts.h"
#include "core/ir/program.h"
#include "core/support/source.h"

namespace strop::notation {

/// What a tensor's name stands for between two statements.
struct TensorBinding {
  TensorId latest{};
  std::vector<Index> origin;  ///< The subscripts that the user calls its first element by.
  bool is_input = false;
};

/// A def in the middle of its translation: the program so far, and the meaning of its names.
struct Scope {
  const Source& source;
  const Def& def;
  Program program;
  Facts facts;  ///< That no size is negative.
  std::map<std::string, Var> sizes;
  std::map<std::string, TensorBinding> tensors;

  [[noreturn]] void fail(Span span, std::string_view cause, std::string_view hint) const {
    throw SourceError(source, span, cause, hint);
  }

  /// The source's text on one line, to quote in a message.
  std::string quote(Span span) const;

  /// Null if there is no such tensor yet.
  const TensorBinding* find_tensor(const std::string& name) const;

  /// Null if the def lists no such output.
  const Declaration* find_output(const std::string& name) const;

  /// Whether a bare `name` already has a value: it is a size, a scalar or a 0-d tensor.
  bool names_value(const std::string& name) const;

  bool in_sizes_alone(const Index& index) const;

  /// Adds `slack >= 0` to the program's requirements, unless it is known.
  void require(const Index& slack, std::string message);
};

}  // namespace strop::notation
