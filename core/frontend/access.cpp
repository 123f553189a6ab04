#include "core/frontend/access.h"

#include <string>
#include <utility>

#include "core/support/plural.h"

namespace strop::notation {
namespace {

/// A uint64 past the range of int64 turns negative, and so stays out of range.
Expr position_of(const typing::Value& subscript, const Index& origin) {
  if (subscript.index) return index_value(Type::int64(), *subscript.index - origin);
  const Expr value = cast(Type::int64(), subscript.expr);
  return origin == 0 ? value : binary(Op::Sub, value, index_value(Type::int64(), origin));
}

}  // namespace

Access make_access(const Name& tensor, const std::vector<Operand>& operands, Span span,
                   const Scope& scope) {
  const TensorBinding& binding = scope.tensors.at(tensor.text);
  const Tensor& version = scope.program.tensor(binding.latest);
  const size_t rank = version.shape.size();
  if (operands.size() != rank) {
    scope.fail(
        span,
        fmt::format("`{}` has {}, but is given {}", tensor.text, format_count(rank, "dimension"),
                    format_count(operands.size(), "subscript")),
        "give it one subscript for each dimension");
  }

  Access access{.tensor = tensor, .span = span};
  std::vector<Expr> positions;
  std::vector<Index> indices;
  for (size_t d = 0; d < rank; ++d) {
    positions.push_back(position_of(operands[d].value, binding.origin[d]));
    if (const std::optional<Index> index = as_index(positions.back())) {
      indices.push_back(*index);
      access.subscripts.push_back({*index, version.shape[d], operands[d].span});
    } else {
      access.computed.push_back(operands[d]);
    }
  }
  access.element = access.computed.empty()
                       ? load(version.type, binding.latest, std::move(indices))
                       : gather(version.type, binding.latest, std::move(positions));
  return access;
}

typing::Value widened(const typing::Value& value) {
  if (value.index) return typing::wide_index(*value.index);
  const Type type = value.type();
  return type.is_integer() && type.bits < 64 ? typing::convert(value, {type.kind, 64}) : value;
}

}  // namespace strop::notation
