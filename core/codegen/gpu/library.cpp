#include "core/codegen/gpu/library.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

constexpr Type kUInt64{Type::Kind::UInt, 64};

Code number_code(std::string text) {
  const Binding binding = text.starts_with('-') ? Binding::Prefix : Binding::Primary;
  return {std::move(text), binding};
}

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

std::string matrix_instruction(Type factor) {
  const char* name = factor.bits == 32 ? "tf32" : factor == Type::float16() ? "f16" : "bf16";
  return fmt::format("mma.sync.aligned.m16n8k{0}.row.col.f32.{1}.{1}.f32", 256 / factor.bits, name);
}

}  // namespace

Type wrapping_type(Type type) { return {Type::Kind::UInt, std::max(type.bits, 32)}; }

std::string Library::type(Type type) {
  if (type.is_bool()) return "bool";
  if (type == Type::float32()) return "float";
  if (type == Type::float64()) {
    if (!gpu_.float64) throw InputError("this device has no float64: compute in float32");
    uses_float64_ = true;
    return "double";
  }
  const std::string sign = type.is_signed() ? "" : "unsigned ";
  switch (type.bytes()) {
    case 1: return std::string(type.is_signed() ? dialect_.int8 : "unsigned char");
    case 2: return sign + "short";
    case 4: return type.is_signed() ? "int" : "unsigned";
    case 8: return sign + std::string(dialect_.int64);
    default: break;
  }
  return is_pair(type) ? "ulong2" : sign + std::string(dialect_.int128);
}

std::string Library::memory_type(Type type) {
  return type.is_bool() ? "unsigned char" : this->type(type);
}

std::string Library::status_parameter() const {
  return fmt::format("{}int* status", dialect_.device_space);
}

Code Library::literal(const Number& number) {
  if (number.type().is_bool()) return {number.raw() != 0 ? "true" : "false"};
  type(number.type());  // The device must have it.
  return number.type().is_float() ? real_literal(number) : integer_literal(number);
}

Code Library::integer_literal(const Number& number) {
  const Type type = number.type();
  const Int128 raw = number.raw();
  if (type.bits > 64) {
    const Code low = literal(Number::from_raw(kUInt64, raw));
    const Code high = literal(Number::from_raw(kUInt64, raw >> 64));
    if (is_pair(type)) return convert(type, invoke("", {low, high}));
    if (const auto word = static_cast<int64_t>(raw); word == raw) {
      return convert(type, literal(Number::int64(word)));
    }
    return convert(type, infix(infix(convert(wrapping_type(type), high), "<<", {"64"}), "|", low));
  }
  if (type.bits < 32) return number_code(fmt::format("{}", raw));
  const std::string_view width = type.bits == 64 ? dialect_.int64_suffix : "";
  if (!type.is_signed()) return {fmt::format("{}u{}", raw, width)};
  // A literal has no sign, and the magnitude of the lowest value is of a wider type.
  if (raw == Number::lowest(type).raw()) return {fmt::format("({}{} - 1)", raw + 1, width)};
  return number_code(fmt::format("{}{}", raw, width));
}

Code Library::real_literal(const Number& number) {
  const int bits = number.type().bits;
  const double value = number.real();
  if (bits == 16) return {fmt::format("{:#06x}", number.bits())};
  if (!std::isfinite(value)) {  // NVRTC has no INFINITY or NAN.
    return invoke(
        bits == 32 ? dialect_.bits_to_float32 : dialect_.bits_to_float64,
        {{fmt::format("{:#x}u{}", number.bits(), bits == 32 ? "" : dialect_.int64_suffix)}});
  }
  std::string text =
      bits == 32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return number_code(bits == 32 ? text + "f" : text);
}

Code Library::convert(Type to, const Code& value) { return prefix("(" + type(to) + ")", value); }

std::string Library::helper(std::string_view name, const std::vector<Type>& types) {
  std::string self(name);
  for (const Type each : types) self += "_" + to_string(each);
  if (defined_.insert(self).second) {
    functions_.push_back(expand(find(name, types).text, self, types));
  }
  return self;
}

std::string Library::math(std::string_view name, Type type) const {
  return fmt::format("{}{}", name, type.bits == 32 ? dialect_.float32_suffix : "");
}

std::vector<std::string> Library::prelude() const {
  std::vector<std::string> paragraphs;
  if (uses_float64_ && !dialect_.enable_float64.empty()) {
    paragraphs.emplace_back(dialect_.enable_float64);
  }
  paragraphs.insert(paragraphs.end(), functions_.begin(), functions_.end());
  return paragraphs;
}

const Helper& Library::find(std::string_view name, const std::vector<Type>& types) const {
  const bool on_pairs = !types.empty() && is_pair(types[0]);
  for (const auto helpers : {on_pairs ? pair_helpers() : dialect_.helpers, common_helpers()}) {
    const auto found = std::ranges::find(helpers, name, &Helper::name);
    if (found != helpers.end()) return *found;
  }
  throw InternalError("{} has no helper `{}`", dialect_.name, name);
}

std::string Library::expand(std::string_view text, const std::string& self,
                            const std::vector<Type>& types) {
  std::string result;
  for (size_t sign = text.find('$'); sign != std::string_view::npos; sign = text.find('$')) {
    result += text.substr(0, sign);
    text.remove_prefix(sign + 1);
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_character));
    result += word == "self" ? self : placeholder(word, types);
    text.remove_prefix(word.size());
  }
  return result + std::string(text);
}

std::string Library::placeholder(std::string_view word, const std::vector<Type>& types) {
  if (word == "define") return std::string(dialect_.helper_prefix);
  if (word == "T") return type(types.at(0));
  if (word == "R") return type(types.at(1));
  if (word == "U") return type(wrapping_type(types.at(0)));
  if (word == "H") return type({types.at(0).kind, 64});
  if (word == "lowest") return literal(Number::lowest(types.at(0))).text;
  if (word == "highest") return literal(Number::highest(types.at(0))).text;
  if (word == "f") return math("", types.at(0));
  if (word == "mma") return matrix_instruction(types.at(0));
  if (word == "ulong") return type(kUInt64);
  if (word == "status") return status_parameter();
  if (word == "to_float") return std::string(dialect_.bits_to_float32);
  if (word == "to_bits") return std::string(dialect_.float32_to_bits);
  return helper(word, types);
}

}  // namespace strop::gpu_source
