#include "core/schedule/obstacles.h"

#include <fmt/core.h>

#include <algorithm>

namespace strop {
namespace {

bool scatters(const Stmt& stmt) {
  const auto* assign = as<Assign>(stmt);
  return assign != nullptr &&
         std::ranges::any_of(assign->place->operands, [](const Expr& at) { return !as_index(at); });
}

}  // namespace

std::optional<std::string> need_to_stay_whole(const Program& program, const Stage& stage) {
  for (const Stage& reader : program.stages) {
    for (const TensorId tensor : whole_reads(reader)) {
      if (!stage.defines(tensor)) continue;
      const bool updates = reader.effect && std::ranges::count(reader.effect->earlier, tensor) > 0;
      return fmt::format("`{}` {} `{}`{}, so all of it has to be stored",
                         program.tensor(reader.id()).name, updates ? "starts from" : "reads",
                         program.tensor(tensor).name,
                         updates ? "" : " at positions that depend on data");
    }
  }
  return std::nullopt;
}

std::optional<std::string> obstacle_to_lanes(const Program& program, const Stage& stage, Var axis) {
  std::optional<std::string> obstacle;
  if (!stage.effect) return obstacle;
  visit(stage.effect->body, [&](const Stmt& stmt) {
    const auto* loop = as<For>(stmt);
    if (loop != nullptr && (loop->begin.uses(axis) || loop->end.uses(axis))) {
      obstacle = fmt::format("the bounds of the loop `{}` vary with `{}`",
                             program.name_of(loop->var), program.name_of(axis));
    } else if (as<While>(stmt) != nullptr || as<Bind>(stmt) != nullptr) {
      obstacle = "a loop in it runs for as long as the data says";
    } else if (scatters(stmt)) {
      obstacle = "it writes at positions that depend on data";
    }
  });
  return obstacle;
}

}  // namespace strop
