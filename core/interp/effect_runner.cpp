#include "core/interp/effect_runner.h"

#include <algorithm>
#include <limits>

#include "core/interp/arithmetic.h"
#include "core/support/overloaded.h"

namespace strop::interp {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

// A While may run this many statements, and so many more for each element of the
// program's tensors.
constexpr int64_t kLeastBudget = 30'000'000;
constexpr int64_t kBudgetPerElement = 100;

/// How deep in uncertain choices a loop is still followed both ways.
constexpr int kMostWaysOpen = 12;

std::optional<Index> subscript_of(const ExprNode& access, size_t dimension) {
  return access.op == Op::Load ? access.indices[dimension] : as_index(access.operands[dimension]);
}

/// The accesses to each result that has any.
std::map<TensorId, std::vector<Expr>> result_accesses(const Stage& stage) {
  std::map<TensorId, std::vector<Expr>> accesses;
  for (const Expr& expr : expressions(stage)) {
    visit(expr, [&](const Expr& node) {
      if (is_access(node) && stage.defines(node->tensor)) accesses[node->tensor].push_back(node);
    });
  }
  return accesses;
}

/// Schedules rely on `dependence_along` for the same fact, so the reference must not.
std::optional<size_t> pinned_dimension(const std::vector<Expr>& accesses, size_t rank, Var axis) {
  for (size_t dimension = 0; dimension < rank; ++dimension) {
    const auto is_bare = [&](const Expr& access) {
      return subscript_of(*access, dimension) == Index(axis);
    };
    if (std::ranges::all_of(accesses, is_bare)) return dimension;
  }
  return std::nullopt;
}

std::set<Var> variables_bound(const Stmt& stmt) {
  std::set<Var> bound;
  visit(stmt, [&](const Stmt& inner) {
    if (const auto* loop = as<For>(inner)) bound.insert(loop->var);
    if (const auto* binding = as<Bind>(inner)) bound.insert(binding->var);
  });
  return bound;
}

/// The positions in [0, extent) that are within `error` of `middle`.
std::pair<int64_t, int64_t> positions_near(double middle, double error, int64_t extent) {
  const auto clamp = [&](double position) {
    return static_cast<int64_t>(std::clamp(position, 0.0, static_cast<double>(extent)));
  };
  return {clamp(std::ceil(middle - error)), clamp(middle + error + 1)};
}

}  // namespace

EffectRunner::EffectRunner(Evaluator& evaluator, const Stage& stage)
    : evaluator_(evaluator), stage_(stage), budget_(kLeastBudget), deadline_(kNever) {
  const std::map<TensorId, std::vector<Expr>> accesses = result_accesses(stage);
  for (const auto& [result, unused] : accesses) dimensions_.try_emplace(result);

  int64_t slices = 1;
  for (const Axis& axis : stage.axes) {
    std::map<TensorId, size_t> found;
    for (const auto& [result, each] : accesses) {
      const size_t rank = evaluator.storage(result).shape.size();
      if (const auto dimension = pinned_dimension(each, rank, axis.var)) found[result] = *dimension;
    }
    const bool is_pinned = !found.empty() && found.size() == accesses.size();
    (is_pinned ? pinned_ : free_).push_back(axis);
    if (!is_pinned) continue;
    for (const auto& [result, dimension] : found) dimensions_[result].push_back(dimension);
    slices *= evaluator.value_of(axis.extent);
  }
  settled_.resize(static_cast<size_t>(slices));

  for (size_t tensor = 0; tensor < evaluator.program().tensors.size(); ++tensor) {
    budget_ += kBudgetPerElement * evaluator.storage(static_cast<TensorId>(tensor)).size;
  }
}

void EffectRunner::settle(TensorId result, int64_t offset) {
  const auto dimensions = dimensions_.find(result);
  if (dimensions == dimensions_.end()) return;
  const std::vector<int64_t>& shape = evaluator_.storage(result).shape;
  for (size_t i = 0; i < pinned_.size(); ++i) {
    const size_t dimension = dimensions->second[i];
    int64_t rest = offset;
    for (size_t inner = dimension + 1; inner < shape.size(); ++inner) rest /= shape[inner];
    const int64_t position = rest % shape[dimension];
    if (position >= evaluator_.value_of(pinned_[i].extent)) return;
    evaluator_.variable(pinned_[i].var) = position;
  }
  run_slice();
}

void EffectRunner::settle_all() {
  evaluator_.for_each_point(pinned_, [&] { run_slice(); });
}

/// The one that the pinned axes' variables name, unless it has run.
void EffectRunner::run_slice() {
  int64_t slice = 0;
  for (const Axis& axis : pinned_) {
    slice = (slice * evaluator_.value_of(axis.extent)) + evaluator_.variable(axis.var);
  }
  if (settled_[static_cast<size_t>(slice)]) return;
  const auto inside = evaluator_.enter(stage_);
  evaluator_.for_each_point(free_, [&] { run(stage_.effect.value().body); });
  settled_[static_cast<size_t>(slice)] = true;
}

void EffectRunner::run(const Stmt& stmt) {
  spend_budget();
  std::visit(Overloaded{
                 [&](const Block& block) {
                   for (const Stmt& each : block.statements) run(each);
                 },
                 [&](const For& loop) { run_for(loop); },
                 [&](const When& branch) { run_when(branch); },
                 [&](const While& loop) { run_while(loop, stmt); },
                 [&](const Bind& binding) { run_bind(binding, stmt); },
                 [&](const Assign& assign) { run_assign(assign); },
                 [&](const Allocate& allocate) {
                   evaluator_.storage(allocate.buffer).memo.clear();
                   last_blur_.reset();
                   run(allocate.body);
                 },
                 [](const auto&) {
                   throw InternalError("the interpreter met a statement of the loop IR");
                 },
             },
             stmt->node);
}

void EffectRunner::run_for(const For& loop) {
  const int64_t end = evaluator_.value_of(loop.end);
  for (int64_t position = evaluator_.value_of(loop.begin); position < end; ++position) {
    evaluator_.variable(loop.var) = position;
    run(loop.body);
  }
}

void EffectRunner::run_when(const When& branch) {
  const Estimate condition = evaluator_.evaluate(*branch.condition);
  const bool holds = condition.integer != 0;
  const Stmt& likely = holds ? branch.then : branch.otherwise;
  if (condition.is_exact()) return run(likely);
  fork([&] { run(likely); }, [&] { run(holds ? branch.otherwise : branch.then); });
}

void EffectRunner::run_while(const While& loop, const Stmt& stmt) {
  // The outermost loop has one budget for all that is inside it.
  const Override<int64_t> budget(deadline_, std::min(deadline_, statements_ + budget_));
  Estimate condition = evaluator_.evaluate(*loop.condition);
  while (condition.is_exact()) {
    if (condition.integer == 0) return;
    run(loop.body);
    condition = evaluator_.evaluate(*loop.condition);
  }

  if (ways_open_ < kMostWaysOpen) {
    const std::function<void()> stop = [] {};
    const std::function<void()> go_on = [&] {
      run(loop.body);
      run(stmt);
    };
    return condition.integer != 0 ? fork(go_on, stop) : fork(stop, go_on);
  }
  // The values are still worth having, although they will bind no kernel.
  const auto unsure = evaluator_.doubt();
  for (; condition.integer != 0; condition = evaluator_.evaluate(*loop.condition)) run(loop.body);
  blur_writes(stmt);
}

void EffectRunner::run_bind(const Bind& binding, const Stmt& stmt) {
  const Estimate value = evaluator_.evaluate(*binding.value);
  evaluator_.variable(binding.var) = static_cast<int64_t>(value.integer);
  if (value.is_exact()) return run(binding.body);
  const auto unsure = evaluator_.doubt();
  run(binding.body);
  blur_writes(stmt);
}

void EffectRunner::run_assign(const Assign& assign) {
  const ExprNode& place = *assign.place;
  const Estimate value = evaluator_.evaluate(*assign.value);
  const auto [offset, is_certain] = evaluator_.locate(place, "written");
  if (!offset) return;
  if (is_certain) return write({place.tensor, *offset}, value);
  const Box box = reach(place);
  write({place.tensor, *offset},
        Estimate{.real = value.real, .integer = value.integer, .error = Estimate::kUnbounded});
  blur(place.tensor, box);
}

void EffectRunner::spend_budget() {
  evaluator_.check_steps();
  if (++statements_ <= deadline_) return;
  throw EndlessLoopError("a loop has not ended after {} statements ({})", budget_,
                         evaluator_.describe_context());
}

void EffectRunner::write(Element element, const std::optional<Estimate>& value) {
  Memo& memo = evaluator_.storage(element.first).memo;
  if (ways_open_ > 0) journal_.emplace_back(element, memo.get(element.second));
  memo.set(element.second, value);
  if (last_blur_ && last_blur_->first == element.first && value && value->is_bounded()) {
    last_blur_.reset();
  }
}

/// What `way` would leave in the elements that it writes. They keep their values.
EffectRunner::Values EffectRunner::try_out(const std::function<void()>& way) {
  const size_t start = journal_.size();
  {
    const auto unsure = evaluator_.doubt();
    const Override<int> open(ways_open_, ways_open_ + 1);
    way();
  }
  Values values;
  for (; journal_.size() > start; journal_.pop_back()) {
    const auto& [element, before] = journal_.back();
    Memo& memo = evaluator_.storage(element.first).memo;
    values.try_emplace(element, memo.get(element.second));
    memo.set(element.second, before);
  }
  last_blur_.reset();
  return values;
}

void EffectRunner::fork(const std::function<void()>& likely, const std::function<void()>& other) {
  Values first = try_out(likely);
  Values second = try_out(other);
  for (const auto& [element, unused] : first) {
    second.try_emplace(element, evaluator_.peek(element.first, element.second));
  }
  for (const auto& [element, b] : second) {
    const auto [tensor, offset] = element;
    const auto a = first.contains(element) ? first.at(element) : evaluator_.peek(tensor, offset);
    // A way that leaves an element without a value does not go on to read it.
    const Type type = evaluator_.program().tensor(tensor).type;
    write(element, a && b ? either(type, *a, *b) : (a ? a : b));
  }
}

void EffectRunner::blur(TensorId tensor, const Box& box) {
  if (last_blur_ == std::pair(tensor, box)) return;
  const std::vector<int64_t>& shape = evaluator_.storage(tensor).shape;
  const auto blur_from = [&](const auto& self, size_t dimension, int64_t offset) -> void {
    if (dimension == box.size()) {
      Estimate value = evaluator_.peek(tensor, offset).value_or(Estimate{});
      value.error = Estimate::kUnbounded;
      return write({tensor, offset}, value);
    }
    for (int64_t position = box[dimension].first; position < box[dimension].second; ++position) {
      self(self, dimension + 1, (offset * shape[dimension]) + position);
    }
  };
  blur_from(blur_from, 0, 0);
  last_blur_ = {tensor, box};
}

/// Blurs all that the statement could assign, whichever way it went and however often.
void EffectRunner::blur_writes(const Stmt& stmt) {
  const std::set<Var> unsettled = variables_bound(stmt);
  const auto is_settled = [&](const Index& index) {
    return std::ranges::none_of(unsettled, [&](Var var) { return index.uses(var); });
  };
  visit(stmt, [&](const Stmt& inner) {
    if (std::ranges::any_of(own_expressions(inner), has_gather)) evaluator_.allow_failure();
    const auto* assign = as<Assign>(inner);
    if (assign == nullptr) return;
    Box box;
    for (const int64_t extent : evaluator_.storage(assign->place->tensor).shape) {
      const std::optional<Index> subscript = subscript_of(*assign->place, box.size());
      box.push_back(subscript && is_settled(*subscript)
                        ? positions_near(evaluator_.value_of(*subscript), 0, extent)
                        : std::pair<int64_t, int64_t>(0, extent));
    }
    blur(assign->place->tensor, box);
  });
}

/// The elements that a Gather's subscripts may name.
EffectRunner::Box EffectRunner::reach(const ExprNode& place) {
  Box box;
  for (const int64_t extent : evaluator_.storage(place.tensor).shape) {
    const Estimate subscript = evaluator_.evaluate(*place.operands[box.size()]);
    box.push_back(positions_near(subscript.real, subscript.error, extent));
  }
  return box;
}

}  // namespace strop::interp
