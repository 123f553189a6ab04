#include "core/frontend/op_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/frontend/op_templates.h"
#include "core/frontend/vocabulary.h"
#include "core/support/text.h"

namespace strop::notation {
namespace {

using Notation = std::optional<std::string>;

/// Far past any real stride or window, and small enough that sums of a few are int32.
constexpr int kMostCells = 1'000'000;

/// The kind `below window_h` is a `cells` that is less than that parameter.
constexpr std::string_view kBelow = "below ";

/// The kind `tf32 or wide` is a flag that gives `tf32`, or else the value of that other hole.
constexpr std::string_view kTf32Or = "tf32 or ";

template <typename Number>
std::optional<Number> parse_whole_text(const std::string& text) {
  Number number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

Notation whole_number(const std::string& text, int least, int most = kMostCells) {
  const std::optional<int> number = parse_whole_text<int>(text);
  if (!number || *number < least || *number > most) return std::nullopt;
  return std::to_string(*number);
}

Notation real_number(const std::string& text) {
  const std::optional<double> number = parse_whole_text<double>(text);
  if (!number || !std::isfinite(*number) || *number < 0) return std::nullopt;
  return fmt::format("{}", *number);
}

/// A number, so that templates can multiply by it.
Notation flag(const std::string& text) {
  if (text == "true" || text == "True" || text == "1") return "1";
  if (text == "false" || text == "False" || text == "0") return "0";
  return std::nullopt;
}

Notation type_that(const std::string& text, bool (*suits)(Type)) {
  const std::optional<Type> type = type_named(text);
  if (!type || type->bits > Type::kMostStoredBits || !suits(*type)) return std::nullopt;
  return to_string(*type);
}

std::vector<OpTemplate> activations() {
  std::vector<OpTemplate> ops = op_templates();
  std::erase_if(ops, [](const OpTemplate& op) { return !op.is_activation; });
  return ops;
}

Notation activation(const std::string& text) {
  for (const OpTemplate& op : activations()) {
    if (op.name == text) return op.formula;
  }
  return std::nullopt;
}

struct Kind {
  std::string_view name;
  std::string_view description;
  Notation (*read)(const std::string&);
};

constexpr auto kKinds = std::to_array<Kind>({
    {"cells", "a whole number from 0 to a million",
     [](const std::string& text) { return whole_number(text, 0); }},
    {"step", "a whole number from 1 to a million",
     [](const std::string& text) { return whole_number(text, 1); }},
    {"real", "a finite number, 0 or more", real_number},
    {"flag", "`true` or `false`", flag},
    {"type", "a type, such as `float16` or `int8`",
     [](const std::string& text) { return type_that(text, [](Type) { return true; }); }},
    {"number", "a type other than `bool`",
     [](const std::string& text) { return type_that(text, [](Type t) { return !t.is_bool(); }); }},
    {"integer", "an integer type",
     [](const std::string& text) {
       return type_that(text, [](Type t) { return t.is_integer(); });
     }},
    {"float", "`float16`, `bfloat16`, `float32` or `float64`",
     [](const std::string& text) { return type_that(text, [](Type t) { return t.is_float(); }); }},
    {"activation", "one of ", activation},
});

const Kind& kind_named(const std::string& name) {
  const auto* kind = std::ranges::find(kKinds, name, &Kind::name);
  if (kind == kKinds.end()) throw InternalError("the op library has no kind `{}`", name);
  return *kind;
}

}  // namespace

std::string describe_kind(const std::string& kind) {
  if (kind.starts_with(kBelow)) {
    return fmt::format("a whole number from 0, less than `{}`", kind.substr(kBelow.size()));
  }
  if (kind.starts_with(kTf32Or)) return "`true` or `false`, and `true` only for `float32`";
  std::string description(kind_named(kind).description);
  if (kind != "activation") return description;
  std::vector<std::string> names;
  for (const OpTemplate& op : activations()) names.push_back(op.name);
  return description + quoted_list(names);
}

std::optional<std::string> notation_of(const std::string& value, const std::string& kind,
                                       const Defines& earlier) {
  if (kind.starts_with(kTf32Or)) {
    if (flag(value) == "0") return earlier.at(kind.substr(kTf32Or.size()));
    return flag(value) && earlier.at("type") == "float32" ? Notation("tf32") : std::nullopt;
  }
  if (!kind.starts_with(kBelow)) return kind_named(kind).read(value);
  return whole_number(value, 0, std::stoi(earlier.at(kind.substr(kBelow.size()))) - 1);
}

Type wide_type(Type element) {
  if (element.is_float()) return element.bits < 32 ? Type::float32() : element;
  if (element.fraction > 0) {
    // Products keep all their bits where that leaves the sum 16 to grow in.
    return {element.kind, 64, element.bits <= 24 ? 2 * element.fraction : element.fraction};
  }
  if (element.bits < 32) return Type::int32();
  return element.bits == 32 ? element : Type{element.kind, 64};
}

}  // namespace strop::notation
