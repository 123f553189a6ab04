#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strop/error.h"
#include "strop/type.h"

namespace strop::dsl {

/// Values of size symbols, by name.
using Sizes = std::map<std::string, int64_t>;

/// Values for the `{name}` holes of a template.
using Defines = std::map<std::string, std::string>;

/// One argument of a function.
struct Parameter {
  enum class Kind : uint8_t {
    Input,
    Scalar,
    Output,
    InOut,  ///< An output whose earlier contents are read.
  };

  std::string name;
  Kind kind;
  Type type;
  std::vector<std::string> shape;  ///< Each extent as text: `3`, `N`, `H - 2`.
};

/// What the shapes of some of a call's arguments settle.
struct Shapes {
  Sizes sizes;
  std::map<std::string, std::vector<int64_t>> parameters;  ///< By name.
};

/// What a kernel computes, with no word on how. It is immutable, and cheap to copy.
class Function {
 public:
  // There is no move, so that a handle is never empty.
  Function(const Function&) = default;
  Function& operator=(const Function&) = default;

  const std::string& name() const;

  /// The same kernel under another name, as when a module holds two forms of one op.
  Function renamed(std::string name, Where where = Where::current()) const;

  /// In the order of a call.
  std::vector<Parameter> parameters() const;

  /// The size symbols, in the order of a packed call.
  std::vector<std::string> sizes() const;

  /// Every size and shape, from those that are known. Throws Error where a call would.
  Shapes infer(const Shapes& known, Where where = Where::current()) const;

 private:
  friend struct api::Access;
  struct Impl;
  explicit Function(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

/// The IR, for people. Its form may change between releases.
std::string to_string(const Function& function);
std::ostream& operator<<(std::ostream& stream, const Function& function);

/// The `def`s of a text in index notation.
class Notation {
 public:
  explicit Notation(std::string_view text, const Defines& defines = {},
                    Where where = Where::current());
  static Notation read(const std::string& path, const Defines& defines = {},
                       Where where = Where::current());

  const std::vector<Function>& functions() const { return functions_; }

  /// The def of that name. With no name, the only one.
  Function function(std::string_view name = {}, Where where = Where::current()) const;

  /// Messages on what that def says but its author is unlikely to mean.
  std::vector<std::string> warnings(std::string_view name = {},
                                    Where where = Where::current()) const;

 private:
  Notation() = default;
  void parse(const std::string& file, const std::string& text, const Defines& defines);

  std::vector<Function> functions_;
  std::map<std::string, std::vector<std::string>> warnings_;
};

/// An op of the library, as `strop ops` lists them. `defines` sets its options.
Function op(std::string_view name, const Defines& defines = {}, Where where = Where::current());

}  // namespace strop::dsl
