#include "core/ir/function.h"

#include <utility>

namespace strop {

Var Function::add_var(std::string var_name) {
  var_names.push_back(std::move(var_name));
  return static_cast<Var>(var_names.size() - 1);
}

TensorId Function::add_buffer(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return static_cast<TensorId>(buffers.size() - 1);
}

Expr indirect_load(Type type, TensorId buffer, const Indirection& indirection) {
  const auto operand = [](const Index& index) { return index_value(Type::int64(), index); };
  std::vector<Expr> operands{operand(indirection.offset)};
  for (const auto& [position, extent, stride] : indirection.terms) {
    operands.insert(operands.end(), {position, operand(extent), operand(stride)});
  }
  return gather(type, buffer, std::move(operands));
}

Indirection indirection_of(const ExprNode& gather) {
  const auto index = [&](size_t i) { return as_index(gather.operands[i]).value(); };
  Indirection indirection{.offset = index(0)};
  for (size_t i = 1; i < gather.operands.size(); i += 3) {
    indirection.terms.push_back({gather.operands[i], index(i + 1), index(i + 2)});
  }
  return indirection;
}

}  // namespace strop
