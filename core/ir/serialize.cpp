// The text is one JSON object. Ids are positions in its arrays. Expressions are rows of one table,
// operands first and each distinct node once, so the text neither nests nor depends on sharing:
//
//   index       [constant, term...]
//   term        [coefficient, variable] or [coefficient, kind, index, index]
//   expression  [operation, type, argument...]
//   axis        [variable, index]
//   statement   [kind, part...], nested
//   constant    the tensor's bytes, little-endian, in hexadecimal
#include "core/ir/serialize.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/ir/array.h"
#include "core/ir/verify.h"
#include "core/support/error.h"
#include "core/support/overloaded.h"
#include "core/support/text.h"

namespace strop {
namespace {

using Json = nlohmann::json;

constexpr int64_t kFormatVersion = 1;

// Well above what a front end makes. They keep damaged text from exhausting the stack or the clock.
constexpr int kMaxJsonDepth = 2500;
constexpr int kMaxExprDepth = 4000;
constexpr int64_t kMaxExprWeight = int64_t{1} << 20;

template <typename Enum>
struct Spelling {
  Enum value;
  std::string_view name;
};

// Databases hold these words, so they never change.
constexpr auto kAtomKinds = std::to_array<Spelling<Atom::Kind>>({
    {Atom::Kind::Product, "product"},
    {Atom::Kind::Quotient, "quotient"},
    {Atom::Kind::Remainder, "remainder"},
    {Atom::Kind::Min, "min"},
    {Atom::Kind::Max, "max"},
});

constexpr auto kOperations = std::to_array<Spelling<Op>>({
    {Op::Constant, "constant"}, {Op::IndexValue, "index"}, {Op::NonNegative, "nonnegative"},
    {Op::Load, "load"},         {Op::Cast, "cast"},        {Op::Call, "call"},
    {Op::Neg, "neg"},           {Op::Not, "not"},          {Op::Add, "add"},
    {Op::Sub, "sub"},           {Op::Mul, "mul"},          {Op::Div, "div"},
    {Op::Mod, "mod"},           {Op::Min, "min"},          {Op::Max, "max"},
    {Op::Equal, "eq"},          {Op::NotEqual, "ne"},      {Op::Less, "lt"},
    {Op::LessEqual, "le"},      {Op::And, "and"},          {Op::Or, "or"},
    {Op::Select, "select"},     {Op::Gather, "gather"},    {Op::Argument, "argument"},
});

template <typename Enum, size_t count>
std::string spell(const std::array<Spelling<Enum>, count>& table, Enum value) {
  const auto found = std::ranges::find(table, value, &Spelling<Enum>::value);
  if (found == table.end()) throw InternalError("an operation has no spelling in the text form");
  return std::string(found->name);
}

template <typename Enum, size_t count>
Enum read_word(const std::array<Spelling<Enum>, count>& table, const Json& json) {
  const auto word = json.get<std::string>();
  const auto found = std::ranges::find(table, word, &Spelling<Enum>::name);
  if (found == table.end()) throw Error("`{}` is no operation", word);
  return found->value;
}

template <typename Item, typename Write>
Json write_list(const std::vector<Item>& items, Write write) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

Json write_index(const Index& index) {
  Json json = Json::array({index.constant()});
  for (const auto& [atom, coefficient] : index.terms()) {
    json.push_back(atom.is_variable()
                       ? Json::array({coefficient, atom.var})
                       : Json::array({coefficient, spell(kAtomKinds, atom.kind),
                                      write_index(atom.left()), write_index(atom.right())}));
  }
  return json;
}

/// A string, as JSON's numbers have no infinities and no NaN. It reads back to the same value.
std::string write_real(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

Json write_axis(const Axis& axis) { return Json::array({axis.var, write_index(axis.extent)}); }

constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string write_bytes(const Array& array) {
  std::string text;
  for (const std::byte byte : std::span(array.data(), array.size_bytes())) {
    text +=
        {kHexDigits[static_cast<size_t>(byte) / 16], kHexDigits[static_cast<size_t>(byte) % 16]};
  }
  return text;
}

Json write_tensor(const Tensor& tensor) {
  Json json{{"name", tensor.name},
            {"type", to_string(tensor.type)},
            {"shape", write_list(tensor.shape, write_index)}};
  if (tensor.constant) json["constant"] = write_bytes(*tensor.constant);
  return json;
}

Json write_parameter(const Parameter& parameter) {
  Json json{{"name", parameter.name}, {"scalar", parameter.scalar}};
  if (parameter.read) json["read"] = *parameter.read;
  if (parameter.written) json["written"] = *parameter.written;
  return json;
}

Json write_requirement(const Requirement& requirement) {
  return {{"slack", write_index(requirement.slack)}, {"message", requirement.message}};
}

class Writer {
 public:
  Json write_program(const Program& program) {
    Json stages =
        write_list(program.stages, [&](const Stage& stage) { return write_stage(stage); });
    return {{"format", kFormatVersion},
            {"name", program.name},
            {"variables", program.var_names},
            {"sizes", program.sizes},
            {"tensors", write_list(program.tensors, write_tensor)},
            {"parameters", write_list(program.parameters, write_parameter)},
            {"expressions", std::move(rows_)},
            {"stages", std::move(stages)},
            {"requirements", write_list(program.requirements, write_requirement)}};
  }

 private:
  Json write_stage(const Stage& stage) {
    Json json{{"results", stage.results},
              {"axes", write_list(stage.axes, write_axis)},
              {"values", rows_of(stage.values)}};
    if (const auto& reduction = stage.reduction) {
      json["reduced"] = write_list(reduction->axes, write_axis);
      json["identities"] = rows_of(reduction->reducer.identities);
      json["step"] = rows_of(reduction->reducer.step);
      json["merge"] = rows_of(reduction->reducer.merge);
      if (reduction->start) json["start"] = row_of(reduction->start);
    }
    if (const auto& effect = stage.effect) {
      json["earlier"] = write_list(
          effect->earlier, [](std::optional<TensorId> id) { return id ? Json(*id) : Json(); });
      json["body"] = write_statement(effect->body);
    }
    return json;
  }

  Json write_statement(const Stmt& stmt) {
    Json json = std::visit(
        Overloaded{
            [](const Block&) { return Json::array({"block"}); },
            [](const For& loop) {
              return Json::array({"for", loop.var, write_index(loop.begin), write_index(loop.end)});
            },
            [](const When&) { return Json::array({"when"}); },
            [](const While&) { return Json::array({"while"}); },
            [](const Bind& bind) { return Json::array({"bind", bind.var}); },
            [](const Assign&) { return Json::array({"assign"}); },
            [](const Allocate& allocate) { return Json::array({"local", allocate.buffer}); },
            [](const auto&) -> Json { throw InternalError("a program holds the loop IR"); },
        },
        stmt->node);
    for (const Expr& expr : own_expressions(stmt)) json.push_back(row_of(expr));
    for_each_child(stmt, [&](const Stmt& child) { json.push_back(write_statement(child)); });
    return json;
  }

  Json rows_of(const std::vector<Expr>& exprs) {
    return write_list(exprs, [&](const Expr& expr) { return row_of(expr); });
  }

  size_t row_of(const Expr& expr) {
    Json row = Json::array({spell(kOperations, expr->op), to_string(expr->type)});
    if (expr->op == Op::Constant) {
      row.push_back(expr->type.is_float() ? Json(write_real(expr->real)) : Json(expr->integer));
    }
    if (expr->op == Op::Argument) row.push_back(expr->integer);
    if (is_access(expr)) row.push_back(expr->tensor);
    if (expr->op == Op::Call) row.push_back(std::string(expr->builtin->name));
    for (const Index& index : expr->indices) row.push_back(write_index(index));
    for (const Expr& operand : expr->operands) row.push_back(row_of(operand));

    const auto [entry, is_new] = positions_.try_emplace(row.dump(), rows_.size());
    if (is_new) rows_.push_back(std::move(row));
    return entry->second;
  }

  Json rows_ = Json::array();
  std::unordered_map<std::string, size_t> positions_;
};

/// Reads the items of an array from position `first` on.
template <typename Read>
auto read_list(const Json& json, Read read, size_t first = 0) {
  if (!json.is_array()) throw Error("expected a list");
  std::vector<decltype(read(json))> items;
  for (size_t i = first; i < json.size(); ++i) items.push_back(read(json[i]));
  return items;
}

int64_t read_integer(const Json& json) {
  if (!json.is_number_integer()) throw Error("expected an integer");
  return json.get<int64_t>();
}

template <typename Id>
Id read_id(const Json& json) {
  const int64_t id = read_integer(json);
  if (id < 0 || id > std::numeric_limits<int32_t>::max()) throw Error("{} is no id", id);
  return static_cast<Id>(id);
}

std::string read_string(const Json& json) { return json.get<std::string>(); }

double read_real(const Json& json) {
  const std::string text = read_string(json);
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) throw Error("`{}` is no number", text);
  return value;
}

Type read_type(const Json& json) {
  if (const auto type = parse_type(read_string(json))) return *type;
  throw Error("`{}` is no type", read_string(json));
}

const Builtin& read_builtin(const Json& json) {
  if (const Builtin* builtin = find_builtin(read_string(json))) return *builtin;
  throw Error("`{}` is no built-in", read_string(json));
}

Index read_index(const Json& json) {
  Index index = read_integer(json.at(0));
  for (size_t i = 1; i < json.size(); ++i) {
    const Json& term = json[i];
    const Index atom = term.size() == 2 ? Index(read_id<Var>(term.at(1)))
                                        : combine(read_word(kAtomKinds, term.at(1)),
                                                  read_index(term.at(2)), read_index(term.at(3)));
    index = index + (atom * read_integer(term.at(0)));
  }
  return index;
}

Axis read_axis(const Json& json) { return {read_id<Var>(json.at(0)), read_index(json.at(1))}; }

Array read_bytes(const Json& json, const Tensor& tensor) {
  const std::string text = read_string(json);
  if (element_count(tensor.shape) * 2 * tensor.type.bytes() != std::ssize(text)) {
    throw Error("the values of `{}` do not fill it", tensor.name);
  }
  Array array(tensor.type, constant_shape(tensor));
  for (size_t i = 0; i < array.size_bytes(); ++i) {
    const size_t high = kHexDigits.find(text[2 * i]);
    const size_t low = kHexDigits.find(text[(2 * i) + 1]);
    if (std::max(high, low) >= 16) throw Error("the values of `{}` are no digits", tensor.name);
    array.data()[i] = static_cast<std::byte>((high * 16) + low);
  }
  return array;
}

Tensor read_tensor(const Json& json) {
  Tensor tensor{read_string(json.at("name")), read_type(json.at("type")),
                read_list(json.at("shape"), read_index)};
  if (json.contains("constant")) {
    tensor.constant = std::make_shared<const Array>(read_bytes(json["constant"], tensor));
  }
  return tensor;
}

Parameter read_parameter(const Json& json) {
  Parameter parameter{.name = read_string(json.at("name")),
                      .scalar = json.at("scalar").get<bool>()};
  if (json.contains("read")) parameter.read = read_id<TensorId>(json["read"]);
  if (json.contains("written")) parameter.written = read_id<TensorId>(json["written"]);
  return parameter;
}

Requirement read_requirement(const Json& json) {
  return {read_index(json.at("slack")), read_string(json.at("message"))};
}

class Reader {
 public:
  Program read_program(const Json& json) {
    for (const Json& row : json.at("expressions")) add_row(row);
    return {
        .name = read_string(json.at("name")),
        .var_names = read_list(json.at("variables"), read_string),
        .sizes = read_list(json.at("sizes"), read_id<Var>),
        .tensors = read_list(json.at("tensors"), read_tensor),
        .parameters = read_list(json.at("parameters"), read_parameter),
        .stages = read_list(json.at("stages"), [&](const Json& each) { return read_stage(each); }),
        .requirements = read_list(json.at("requirements"), read_requirement),
    };
  }

 private:
  Stage read_stage(const Json& json) const {
    Stage stage{.results = read_list(json.at("results"), read_id<TensorId>),
                .axes = read_list(json.at("axes"), read_axis),
                .values = expressions(json.at("values"))};
    if (json.contains("reduced") || json.contains("step")) {
      stage.reduction = {.axes = read_list(json.at("reduced"), read_axis),
                         .reducer = {expressions(json.at("identities")),
                                     expressions(json.at("step")), expressions(json.at("merge"))},
                         .start = json.contains("start") ? expression(json["start"]) : nullptr};
    }
    if (json.contains("body")) {
      const auto read_earlier = [](const Json& id) {
        return id.is_null() ? std::nullopt : std::optional(read_id<TensorId>(id));
      };
      stage.effect = {read_list(json.at("earlier"), read_earlier), read_statement(json["body"])};
    }
    return stage;
  }

  Stmt read_statement(const Json& json) const {
    const std::string kind = read_string(json.at(0));
    const auto value = [&](size_t i) { return expression(json.at(i)); };
    const auto inner = [&](size_t i) { return read_statement(json.at(i)); };
    if (kind == "block") {
      return make_stmt(
          Block{read_list(json, [&](const Json& each) { return read_statement(each); }, 1)});
    }
    if (kind == "for") {
      return serial_loop(read_id<Var>(json.at(1)), read_index(json.at(2)), read_index(json.at(3)),
                         inner(4));
    }
    if (kind == "when") return make_stmt(When{value(1), inner(2), inner(3)});
    if (kind == "while") return make_stmt(While{value(1), inner(2)});
    if (kind == "bind") return make_stmt(Bind{read_id<Var>(json.at(1)), value(2), inner(3)});
    if (kind == "assign") return make_stmt(Assign{value(1), value(2)});
    if (kind == "local") return make_stmt(Allocate{read_id<TensorId>(json.at(1)), inner(2)});
    throw Error("`{}` is no statement", kind);
  }

  std::vector<Expr> expressions(const Json& positions, size_t first = 0) const {
    return read_list(positions, [&](const Json& each) { return expression(each); }, first);
  }

  Expr expression(const Json& position) const {
    const auto row = read_id<size_t>(position);
    if (row >= rows_.size()) throw Error("expression {} is used before it is defined", row);
    return rows_[row];
  }

  /// Goes through the constructors of `expr.h`, which check the operands' types.
  Expr read_row(const Json& row) const {
    const Op op = read_word(kOperations, row.at(0));
    const Type type = read_type(row.at(1));
    const auto operand = [&](size_t i) { return expression(row.at(2 + i)); };
    switch (op) {
      case Op::Constant:
        return type.is_float() ? real_constant(type, read_real(row.at(2)))
                               : raw_constant(type, read_integer(row.at(2)));
      case Op::IndexValue: return index_value(type, read_index(row.at(2)));
      case Op::NonNegative: return non_negative(read_index(row.at(2)));
      case Op::Load: return load(type, read_id<TensorId>(row.at(2)), read_list(row, read_index, 3));
      case Op::Gather: return gather(type, read_id<TensorId>(row.at(2)), expressions(row, 3));
      case Op::Argument: return argument(type, read_integer(row.at(2)));
      case Op::Cast: return cast(type, operand(0));
      case Op::Call: return call(read_builtin(row.at(2)), expressions(row, 3));
      case Op::Neg:
      case Op::Not: return unary(op, operand(0));
      case Op::Select: return select(operand(0), operand(1), operand(2));
      default: return binary(op, operand(0), operand(1));
    }
  }

  void add_row(const Json& row) {
    const Expr expr = read_row(row);
    int depth = 1;
    for (const Expr& operand : expr->operands) depth = std::max(depth, depths_[operand.get()] + 1);
    if (depth > kMaxExprDepth || expr->weight > kMaxExprWeight) {
      throw Error("an expression is too large");
    }
    depths_[expr.get()] = depth;
    rows_.push_back(expr);
  }

  std::vector<Expr> rows_;
  std::unordered_map<const ExprNode*, int> depths_;
};

Json parse_json(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxJsonDepth) throw Error("it nests too deeply");
    return true;
  });
}

Program without_names(Program program) {
  program.name.clear();
  for (std::string& name : program.var_names) name.clear();
  for (Tensor& tensor : program.tensors) tensor.name.clear();
  for (Parameter& parameter : program.parameters) parameter.name.clear();
  for (Requirement& requirement : program.requirements) requirement.message.clear();
  return program;
}

}  // namespace

std::string serialize(const Program& program) {
  // A message may quote source text, whose comments can be in any encoding.
  return Writer().write_program(program).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Program deserialize_program(std::string_view text) {
  int64_t version = 0;
  try {
    const Json json = parse_json(text);
    version = read_integer(json.at("format"));
    if (version == kFormatVersion) {
      Program program = Reader().read_program(json);
      verify(program);
      return program;
    }
  } catch (const Json::exception& error) {
    throw InputError("the stored program is damaged: {}", error.what());
  } catch (const Error& error) {
    throw InputError("the stored program is damaged: {}", error.what());
  }
  throw InputError("the stored program has format {}, and this Strop reads format {}{}", version,
                   kFormatVersion, version > kFormatVersion ? ": it needs a newer Strop" : "");
}

std::string structure_digest(const Program& program) {
  return digest(serialize(without_names(program)));
}

}  // namespace strop
