#include <algorithm>
#include <ranges>
#include <utility>

#include "core/builder/builder.h"
#include "core/builder/flow.h"
#include "core/frontend/limits.h"

namespace strop::builder {

void Builder::open_if(const Value& condition, const Place& place) {
  typing::condition(condition.typed);
  open({.role = Role::Then, .place = place, .condition = recorded(condition)});
}

void Builder::open_elif(const Value& condition, const Place& place) {
  typing::condition(condition.typed);
  Frame then{.role = Role::Then, .place = place, .condition = recorded(condition), .is_elif = true};
  require_room(1, 2);
  open_else(place);
  open(std::move(then));
}

void Builder::open_else(const Place& place) {
  const std::optional<Frame::OpenBranch> branch = frames_.back().open_branch;
  if (!branch) {
    throw InputError(
        "an `elif_` or an `else_` must come right after an `if_` or an `elif_`, with no "
        "statement in between");
  }
  open({.role = Role::Else, .place = place});

  // What was read since the `if`, as for the condition of an `elif`, is read in this arm alone.
  Frame& arm = frames_.back();
  Body& around = frames_[frames_.size() - 2].body;
  arm.begin = branch->since;
  for (; as<Let>(around.back()) != nullptr; around.pop_back()) arm.body.push_back(around.back());
  std::ranges::reverse(arm.body);
}

void Builder::close_branch() {
  if (innermost({Role::Then, Role::Else}).role == Role::Else) return close_else();
  Frame arm = close();
  append({Branch{std::move(*arm.condition), std::move(arm.body)}, arm.place});
  int elifs = 0;
  if (arm.is_elif) {
    elifs = frames_[frames_.size() - 2].open_branch->elifs + 1;
    close_else();
  }
  frames_.back().open_branch = {trace_.timeline->now(), elifs};
}

void Builder::close_else() {
  Body body = close().body;
  Frame& around = frames_.back();
  auto* branch = &std::get<Branch>(around.body.back().node);
  for (int i = 0; i < around.open_branch->elifs; ++i) {
    branch = &std::get<Branch>(branch->otherwise.back().node);
  }
  branch->otherwise = std::move(body);
  around.open_branch.reset();
}

Value Builder::open_for(const Value& begin, const Value& end, const std::string& name,
                        const Place& place) {
  require_whole(begin, "a bound");
  require_whole(end, "a bound");
  if (!name.empty()) require_name(name);
  const auto var = static_cast<Var>(trace_.variables.size());
  const std::string label = name.empty() ? fmt::format("i{}", open_counters()) : name;
  open({.role = Role::Loop, .place = place, .counters = {{var, recorded(begin), recorded(end)}}});
  return add_counter({Variable::Kind::Counter, label, place}, begin, end);
}

void Builder::open_while(const Place& place) { open({.role = Role::Loop, .place = place}); }

void Builder::break_unless(const Value& condition, const Place& place) {
  const Value stop = recorded(logical_not(condition));
  const std::optional<Number> known = typing::constant_value(stop.typed);
  if (known && known->raw() == 0) return;
  append({Branch{stop, {{Break{}, place}}}, place});
}

void Builder::close_loop() {
  Frame& open_loop = innermost({Role::Loop});
  if (open_loop.counters.empty() && !exits(open_loop.body).jumps()) {
    throw InputError("this loop never ends: its condition always holds, and nothing leaves it");
  }
  Frame loop = close();
  std::optional<Counter> counter;
  if (!loop.counters.empty()) counter = loop.counters.front();
  append({Loop{std::move(counter), std::move(loop.body)}, loop.place});
}

void Builder::break_(const Place& place) {
  for (const Frame& frame : std::views::reverse(frames_)) {
    if (frame.takes_returns()) break;
    if (frame.role == Role::Loop) return append({Break{}, place});
  }
  throw InputError(
      "`break_` needs a `for_` or a `while_` around it, within the same function or "
      "body: `return_` goes on to the next element");
}

void Builder::abandon(size_t remaining) {
  while (open_blocks() > remaining) statements_ = close().statements_before;
}

/// A value for a statement, which may use it for as long as it likes.
Value Builder::recorded(const Value& value) {
  require_usable(value, *trace_.timeline);
  for (const Var var : value.indices) {
    if (trace_[var].kind != Variable::Kind::ReduceAxis) continue;
    const auto call = std::ranges::find(frames_.rbegin(), frames_.rend(), Role::Call, &Frame::role);
    if (call == frames_.rend()) {
      throw InputError("{} depends on the reduce axis of {}, outside any reduction over it",
                       quoted(value), to_string(trace_[var].place));
    }
    call->uses_reduce_axis = true;
  }
  Value lasting = value;
  lasting.life = for_ever();
  return lasting;
}

size_t Builder::open_counters() const {
  size_t count = 0;
  for (const Frame& frame : frames_) count += frame.counters.size();
  return count;
}

void Builder::require_room(size_t statements, size_t blocks) const {
  if (statements_ + statements > kMaxStatements) {
    throw InputError("the limit is {} statements in a kernel: use `for_` for a loop of the host's",
                     kMaxStatements);
  }
  if (open_blocks() + blocks > size_t{kMaxNesting}) {
    throw InputError("the limit is {} bodies inside one another", kMaxNesting);
  }
}

void Builder::append(Statement statement) {
  // A block was counted when it was opened, and returns are no more than blocks.
  if (as<Write>(statement) != nullptr) {
    require_room(1, 0);
    ++statements_;
  }
  frames_.back().body.push_back(std::move(statement));
  frames_.back().open_branch.reset();
}

void Builder::open(Frame frame) {
  const size_t cost = frame.role == Role::Else || frame.role == Role::Rule ? 0 : 1;
  require_room(cost, 1);
  if (open_counters() + frame.counters.size() > kMaxIndices) {
    throw InputError("the limit is {} loops inside one another", kMaxIndices);
  }
  frame.begin = trace_.timeline->advance();
  frame.statements_before = std::exchange(statements_, statements_ + cost);
  frames_.push_back(std::move(frame));
}

Builder::Frame& Builder::innermost(std::initializer_list<Role> expected) {
  if (std::ranges::count(expected, frames_.back().role) == 0) {
    throw InputError("blocks must be closed in the reverse order of their opening");
  }
  return frames_.back();
}

Builder::Frame Builder::close() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  straighten(frame.body);
  trace_.timeline->end_since(frame.begin);
  return frame;
}

}  // namespace strop::builder
