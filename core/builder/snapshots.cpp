#include "core/builder/snapshots.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/frontend/limits.h"
#include "core/support/overloaded.h"

namespace strop::builder {
namespace {

class SnapshotFinder {
 public:
  explicit SnapshotFinder(const Trace& trace) : trace_(trace) {}

  std::set<SlotId> run(const Body& body) && {
    walk(body);
    return std::move(snapshots_);
  }

 private:
  using Time = size_t;

  struct Birth {
    Time time = 0;
    int loops = 0;
    std::vector<SlotId> needs;  ///< The snapshots that working it out just there takes.
  };

  void walk(const Body& body) {
    for (const Statement& statement : body) {
      for (const Value& value : own_values(statement)) keep(needs(value));
      std::visit(Overloaded{
                     [&](const Let& let) { add_birth(let.slot); },
                     [&](const Branch& branch) { walk_arms(branch); },
                     [&](const Loop& loop) { walk_repeated(statement, loop.body); },
                     [&](const Nest& nest) { walk_nest(statement, nest); },
                     [&](const auto&) { add_writes(statement); },
                 },
                 statement.node);
    }
  }

  void walk_arms(const Branch& branch) {
    std::map<TensorId, Time> before = last_writes_;
    walk(branch.then);
    const std::map<TensorId, Time> after_then = std::exchange(last_writes_, std::move(before));
    walk(branch.otherwise);
    for (const auto& [tensor, time] : after_then) {
      last_writes_[tensor] = std::max(last_writes_[tensor], time);
    }
  }

  /// From its second round on, all that a loop writes comes before all that it reads.
  void walk_repeated(const Statement& statement, const Body& body) {
    add_writes(statement);
    ++loops_;
    walk(body);
    --loops_;
  }

  void walk_nest(const Statement& statement, const Nest& nest) {
    if (nest.axes.empty()) {
      walk(nest.body);
    } else {
      walk_repeated(statement, nest.body);
    }
    add_writes(statement);
  }

  void add_writes(const Statement& statement) {
    for (const TensorId tensor : tensors_written(statement)) last_writes_[tensor] = ++now_;
  }

  void add_birth(SlotId slot) { births_[slot] = {now_, loops_, needs_within(slot)}; }

  /// The snapshots that working out a value here takes.
  std::vector<SlotId> needs(const Value& value) const {
    std::vector<SlotId> found;
    for_each_slot(value, [&](SlotId slot) {
      if (cannot_wait(slot)) {
        found.push_back(slot);
      } else {
        std::ranges::copy(needs_within(slot), std::back_inserter(found));
      }
    });
    return found;
  }

  std::vector<SlotId> needs_within(SlotId slot) const {
    std::vector<SlotId> found;
    for (const Value& operand : operands(trace_[slot])) {
      std::ranges::copy(needs(operand), std::back_inserter(found));
    }
    return found;
  }

  bool cannot_wait(SlotId slot) const {
    // A Let is gone only from a body that became an expression, in which nothing was written.
    const auto birth = births_.find(slot);
    if (birth == births_.end()) return false;
    if (birth->second.loops < loops_ && is_worth_keeping(trace_[slot])) return true;

    return std::ranges::any_of(trace_[slot].reads, [&](TensorId tensor) {
      const auto write = last_writes_.find(tensor);
      return write != last_writes_.end() && write->second > birth->second.time;
    });
  }

  /// A reduction, or what guards one.
  bool is_worth_keeping(const Slot& slot) const {
    return slot.reduces && !std::holds_alternative<Element>(slot.source) &&
           slot.leaves.front()->type.bits <= Type::kMostStoredBits &&
           !has_reduce_axis(slot.indices, trace_);
  }

  void keep(const std::vector<SlotId>& slots) {
    for (const SlotId slot : slots) {
      if (has_reduce_axis(trace_[slot].indices, trace_)) {
        throw EarlierError(trace_[slot].place,
                           "this reads along a reduce axis, and the tensor is written before the "
                           "reduction is done: reduce first, or read a `copy`");
      }
      if (!snapshots_.insert(slot).second) continue;
      if (snapshots_.size() > kMaxStatements) {
        throw EarlierError(trace_[slot].place,
                           fmt::format("the limit is {} values that are kept while what they read "
                                       "is written: read a `copy`",
                                       kMaxStatements));
      }
      keep(births_.at(slot).needs);
    }
  }

  const Trace& trace_;
  Time now_ = 0;
  int loops_ = 0;
  std::map<TensorId, Time> last_writes_;
  std::map<SlotId, Birth> births_;
  std::set<SlotId> snapshots_;
};

}  // namespace

std::set<SlotId> find_snapshots(const Trace& trace, const Body& body) {
  return SnapshotFinder(trace).run(body);
}

}  // namespace strop::builder
