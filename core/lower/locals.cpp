#include "core/lower/locals.h"

#include <fmt/core.h>

namespace strop {

Stmt with_locals(const Exprs& values, const std::string& name, Function& function,
                 const std::function<Stmt(const Exprs&)>& use) {
  Exprs locals;
  std::vector<Stmt> statements;
  for (const Expr& value : values) {
    const TensorId local =
        function.add_buffer({fmt::format("{}{}", name, locals.size()), value->type, 1});
    locals.push_back(load(value->type, local, {0}));
    statements.push_back(make_stmt(Store{local, 0, value}));
  }
  statements.push_back(use(locals));
  return allocate_each(locals, block(statements));
}

Stmt store_each(const Exprs& places, const Exprs& values) {
  std::vector<Stmt> stores;
  for (size_t i = 0; i < places.size(); ++i) {
    stores.push_back(make_stmt(Store{places[i]->tensor, places[i]->indices[0], values[i]}));
  }
  return block(stores);
}

Stmt store_together(const Exprs& places, const Exprs& values, Function& function) {
  if (places.size() == 1) return store_each(places, values);
  return with_locals(values, "next", function,
                     [&](const Exprs& locals) { return store_each(places, locals); });
}

Stmt allocate_each(const Exprs& places, Stmt body) {
  for (const Expr& place : places) body = make_stmt(Allocate{place->tensor, body});
  return body;
}

}  // namespace strop
