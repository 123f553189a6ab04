#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/codegen/gpu/code.h"
#include "core/codegen/gpu/dialect.h"
#include "core/ir/number.h"

namespace strop::gpu_source {

/// The unsigned type in which arithmetic on `type` wraps: C promotes anything narrower to an int.
Type wrapping_type(Type type);

/// The types, literals and helper functions of one source file. It remembers what was asked for,
/// and throws InputError for what the device lacks.
class Library {
 public:
  explicit Library(const Gpu& gpu) : gpu_(gpu), dialect_(dialect_of(gpu.api)) {}

  const Gpu& gpu() const { return gpu_; }
  const Dialect& dialect() const { return dialect_; }

  /// Fixed point is its raw integer, and a 16-bit float its bits.
  std::string type(Type type);

  /// Whether the dialect has no such integer, so that no operator of C applies to it.
  bool is_pair(Type type) const { return type.bits > 64 && dialect_.int128.empty(); }

  /// As `type`, but a bool is a byte.
  std::string memory_type(Type type);

  /// The declaration of the pointer through which a kernel reports a fault.
  std::string status_parameter() const;

  /// It has the number's type, unless that is narrower than an int.
  Code literal(const Number& number);

  /// C's own conversion.
  Code convert(Type to, const Code& value);

  /// The name of a helper, which the source will then define.
  std::string helper(std::string_view name, const std::vector<Type>& types = {});

  /// The name of a function of C's math library.
  std::string math(std::string_view name, Type type) const;

  /// The paragraphs that must come before the kernels.
  std::vector<std::string> prelude() const;

 private:
  Code integer_literal(const Number& number);
  Code real_literal(const Number& number);
  const Helper& find(std::string_view name, const std::vector<Type>& types) const;
  std::string expand(std::string_view text, const std::string& self,
                     const std::vector<Type>& types);
  std::string placeholder(std::string_view word, const std::vector<Type>& types);

  Gpu gpu_;
  Dialect dialect_;
  bool uses_float64_ = false;
  std::set<std::string> defined_;
  std::vector<std::string> functions_;  ///< Each after those that it calls.
};

}  // namespace strop::gpu_source
