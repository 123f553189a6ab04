// Values, and the operations on them that record nothing. All throw InputError for a misuse.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/builder/lifetime.h"
#include "core/frontend/typing.h"

namespace strop::builder {

struct Value;

/// A value as the user wrote it, before typing made calls and conversions of it.
struct Spelling {
  enum class Kind : uint8_t { Constant, Variable, Read, Call, Reduction };

  Kind kind = Kind::Constant;
  std::string name;
  std::vector<Value> operands;
};

struct Value {
  /// It accesses no tensor. In the place of each read or reduction it has a `slot_leaf`.
  typing::Value typed;
  std::shared_ptr<const Spelling> spelling;
  Lifetime life;
  std::set<Var> indices;  ///< The variables that it depends on, other than sizes.
  int depth = 0;

  Type type() const { return typed.type(); }
};

/// The value that `rule` makes, of operands that are first checked to be of use here and now.
Value derive(Spelling spelling, const std::function<typing::Value()>& rule);

/// Throws InputError if the value belongs to another builder, or to a block that is closed.
void require_usable(const Value& value, const Timeline& user);

Value literal(const typing::Value& constant);

/// By its symbol in C, from `+` to `||`.
Value infix(std::string_view symbol, const Value& left, const Value& right);
Value negate(const Value& value);
Value logical_not(const Value& value);
Value choose(const Value& condition, const Value& if_true, const Value& if_false);
Value convert(const Value& value, Type type);

/// A function of the index notation, but for `round`, which is its `rint`. Besides those there are
/// `round_away`, `truncdiv` and `truncmod`.
Value apply_function(std::string_view name, const std::vector<Value>& arguments);

/// Whether both are one value, or the same index.
bool same_value(const Value& a, const Value& b);

/// Throws InputError unless it is a whole number that depends on no size, index or tensor.
int64_t to_integer(const Value& value);

std::string to_string(const Value& value);

/// "`A(i) + 1`", cut short if it is long.
std::string quoted(const Value& value);

}  // namespace strop::builder
