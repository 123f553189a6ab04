#include "search/model/run_tree.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/support/integers.h"

namespace strop {
namespace {

/// A parallel loop is often fused of several, and a few neighbours show each kind of iteration.
constexpr int64_t kParallelSamples = 6;

void add_variables(const Index& index, std::set<Var>& found) {
  for (const Var var : variables(index)) found.insert(var);
}

/// `deciding` gains the variables that bounds and branches depend on.
RunTree mirror(const Stmt& stmt, std::set<Var>& deciding) {
  RunTree tree{stmt};
  const For* loop = tree.loop();
  std::set<Var> inside;
  for_each_child(stmt, [&](const Stmt& child) {
    tree.children.push_back(mirror(child, loop != nullptr ? inside : deciding));
  });
  if (const auto* branch = as<If>(stmt)) add_variables(branch->slack, deciding);
  if (loop == nullptr) return tree;

  tree.decides = inside.erase(loop->var) > 0;
  add_variables(loop->end - loop->begin, deciding);
  deciding.merge(inside);
  return tree;
}

class Counter {
 public:
  Counter(const Function& function, int threads)
      : threads_(threads), values_(function.var_names.size()) {}

  void count(RunTree& tree, double runs) {
    tree.runs += runs;
    if (tree.loop() != nullptr) {
      count_loop(tree, runs);
    } else if (const auto* branch = as<If>(tree.stmt)) {
      count(tree.children[value_of(branch->slack) >= 0 ? 0 : 1], runs);
    } else {
      const double share = as<When>(tree.stmt) != nullptr ? 0.5 : 1;
      for (RunTree& child : tree.children) count(child, runs * share);
    }
  }

  /// Drops what never runs, and finds the touches of the rest.
  void finish(RunTree& tree) {
    std::erase_if(tree.children, [](const RunTree& child) { return child.runs == 0; });
    find_touches(tree);
    if (tree.loop() != nullptr) path_.push_back(&tree);
    for (RunTree& child : tree.children) finish(child);
    if (tree.loop() != nullptr) path_.pop_back();
  }

 private:
  int64_t& variable(Var var) { return values_.at(static_cast<size_t>(var)); }

  int64_t value_of(const Index& index) {
    return evaluate(index, [this](Var var) { return variable(var); });
  }

  void count_loop(RunTree& tree, double runs) {
    const For& loop = *tree.loop();
    const int64_t begin = value_of(loop.begin);
    const int64_t trips = value_of(loop.end) - begin;
    if (trips <= 0) {
      tree.runs -= runs;
      return;
    }
    const bool parallel = loop.kind == LoopKind::Parallel;
    const int64_t own = parallel ? ceil_div(trips, threads_) : trips;
    const int64_t lanes = loop.kind == LoopKind::Vector ? loop.width : 1;
    tree.iterations += runs * static_cast<double>(own);
    tree.longest = std::max(tree.longest, trips);
    if (trips % lanes != 0) tree.partial_vectors += runs;

    const double each =
        runs * static_cast<double>(ceil_div(own, lanes)) / static_cast<double>(trips);
    const auto stand_for = [&](int64_t iteration, double iterations) {
      variable(loop.var) = begin + iteration;
      count(tree.children.front(), each * iterations);
    };
    if (!tree.decides || trips == 1) {
      stand_for(0, static_cast<double>(trips));
      return;
    }
    const int64_t samples = std::min(trips - 2, parallel ? kParallelSamples : 1);
    stand_for(0, 1);
    for (int64_t i = 0; i < samples; ++i) {
      stand_for(((trips - samples) / 2) + i,
                static_cast<double>(trips - 2) / static_cast<double>(samples));
    }
    stand_for(trips - 1, 1);
  }

  void find_touches(RunTree& tree) {
    const auto add = [&](TensorId buffer, const Index& offset, Touch::Kind kind, int64_t elements) {
      tree.touches.push_back({buffer, kind, elements, strides_of(offset)});
    };
    for (const Expr& read : loads(own_expressions(tree.stmt))) {
      add(read->tensor, read->indices.front(), Touch::Kind::Read, 1);
    }
    if (const auto* store = as<Store>(tree.stmt)) {
      add(store->buffer, store->offset, Touch::Kind::Write, 1);
    } else if (const auto* hint = as<Prefetch>(tree.stmt)) {
      add(hint->buffer, hint->offset, Touch::Kind::Hint, 1);
    } else if (const auto* intrinsic = as<Intrinsic>(tree.stmt)) {
      const bool copies =
          intrinsic->kind == Intrinsic::Kind::Copy || intrinsic->kind == Intrinsic::Kind::AsyncCopy;
      for (const Intrinsic::Address& address : intrinsic->addresses) {
        add(address.buffer, address.offset,
            tree.touches.empty() ? Touch::Kind::Write : Touch::Kind::Read,
            copies ? intrinsic->number : 1);
      }
    }
  }

  /// From a loop's first iteration to its last, which also suits a fused loop.
  std::vector<double> strides_of(const Index& offset) {
    const int64_t origin = offset_at(offset, nullptr);
    std::vector<double> strides;
    strides.reserve(path_.size());
    for (const RunTree* loop : path_) {
      const auto distance = static_cast<double>(offset_at(offset, loop) - origin);
      strides.push_back(std::abs(distance) /
                        static_cast<double>(std::max<int64_t>(loop->longest - 1, 1)));
    }
    return strides;
  }

  /// With `advanced` at its last iteration, and the other loops at their first.
  int64_t offset_at(const Index& offset, const RunTree* advanced) {
    for (const RunTree* tree : path_) {
      const For& loop = *tree->loop();
      variable(loop.var) = value_of(loop.begin) + (tree == advanced ? tree->longest - 1 : 0);
    }
    return value_of(offset);
  }

  int threads_;
  std::vector<int64_t> values_;  ///< By Var.
  std::vector<const RunTree*> path_;
};

}  // namespace

RunTree count_runs(const Function& function, int threads) {
  std::set<Var> deciding;
  RunTree tree = mirror(function.body, deciding);
  Counter counter(function, threads);
  counter.count(tree, 1);
  counter.finish(tree);
  return tree;
}

}  // namespace strop
