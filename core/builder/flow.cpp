#include "core/builder/flow.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "core/support/overloaded.h"

namespace strop::builder {
namespace {

/// Null unless the statement is a branch of which just one arm falls through.
Body* only_way_on(Statement& statement) {
  auto* branch = std::get_if<Branch>(&statement.node);
  if (branch == nullptr) return nullptr;
  const bool through_then = exits(branch->then).falls_through;
  if (through_then == exits(branch->otherwise).falls_through) return nullptr;
  return through_then ? &branch->then : &branch->otherwise;
}

bool only_branches(const Body& body) {
  return std::ranges::all_of(body, [](const Statement& statement) {
    const auto* branch = as<Branch>(statement);
    if (branch != nullptr) return only_branches(branch->then) && only_branches(branch->otherwise);
    return as<Let>(statement) != nullptr || as<Return>(statement) != nullptr;
  });
}

/// `values` are those of whatever follows the body.
std::vector<Value> chosen(const Body& body, std::vector<Value> values) {
  for (const Statement& statement : std::views::reverse(body)) {
    if (const auto* exit = as<Return>(statement)) values = exit->values;
    const auto* branch = as<Branch>(statement);
    if (branch == nullptr) continue;
    const std::vector<Value> if_true = chosen(branch->then, values);
    values = chosen(branch->otherwise, values);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = choose(branch->condition, if_true[i], values[i]);
    }
  }
  return values;
}

}  // namespace

Exits exits(const Statement& statement) {
  return std::visit(
      Overloaded{
          [](const Break&) { return Exits{.falls_through = false, .breaks = true}; },
          [](const Return&) { return Exits{.falls_through = false, .returns = true}; },
          [](const Branch& branch) {
            const Exits a = exits(branch.then);
            const Exits b = exits(branch.otherwise);
            return Exits{a.falls_through || b.falls_through, a.breaks || b.breaks,
                         a.returns || b.returns};
          },
          [](const Loop& loop) {
            const Exits inside = exits(loop.body);
            return Exits{.falls_through = loop.counter || inside.breaks, .returns = inside.returns};
          },
          [](const auto&) { return Exits{}; },
      },
      statement.node);
}

Exits exits(const Body& body) {
  Exits all;
  for (const Statement& statement : body) {
    const Exits each = exits(statement);
    all = {each.falls_through, all.breaks || each.breaks, all.returns || each.returns};
    if (!all.falls_through) break;
  }
  return all;
}

void straighten(Body& body) {
  while (!body.empty() && as<Let>(body.back()) != nullptr) body.pop_back();
  for (auto rest = body.begin(); rest != body.end();) {
    Statement& statement = *rest++;
    if (Body* arm = rest != body.end() ? only_way_on(statement) : nullptr) {
      std::move(rest, body.end(), std::back_inserter(*arm));
      straighten(*arm);
    } else if (exits(statement).falls_through) {
      continue;
    }
    rest = body.erase(rest, body.end());
  }
}

void for_each_return(Body& body, const std::function<void(Return&)>& visitor) {
  for (Statement& statement : body) {
    std::visit(Overloaded{
                   [&](Return& exit) { visitor(exit); },
                   [&](Branch& branch) {
                     for_each_return(branch.then, visitor);
                     for_each_return(branch.otherwise, visitor);
                   },
                   [&](Loop& loop) { for_each_return(loop.body, visitor); },
                   [](auto&) {},
               },
               statement.node);
  }
}

const Return* sole_return(const Body& body) {
  return body.size() == 1 ? as<Return>(body.front()) : nullptr;
}

std::optional<std::vector<Value>> as_expressions(const Body& body) {
  if (!only_branches(body)) return std::nullopt;
  try {
    return chosen(body, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace strop::builder
