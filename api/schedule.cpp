#include "strop/schedule.h"

#include <ostream>

#include "api/bridge.h"
#include "core/ir/constant_inputs.h"
#include "core/schedule/apply.h"
#include "core/schedule/text.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"

namespace strop::dsl {

struct Schedule::Impl {
  /// A copy with one more step on the current stage.
  Schedule then(Action action, Where where) const;

  /// The steps applied, before the checks that need all of them.
  strop::Schedule applied() const { return apply_steps(*sized, steps); }

  Function function;
  Sizes sizes;
  std::shared_ptr<const Program> sized;  ///< The function, with those sizes.
  Steps steps;
  std::vector<Where> places;  ///< Where each step was made.
  std::string stage;
  std::set<std::string> constants;
};

namespace {

/// Databases and manifests keep steps as text.
void require_text_form(const Step& step) {
  try {
    if (parse_steps({"step", strop::to_string(step)}) == Steps{step}) return;
  } catch (const SourceError&) {  // NOLINT(bugprone-empty-catch): the error below says more.
  }
  throw InputError("cannot apply `{}`: it needs names made of letters, digits, `_` and `.`",
                   strop::to_string(step));
}

}  // namespace

Schedule Schedule::Impl::then(Action action, Where where) const {
  auto next = std::make_shared<Impl>(*this);
  next->steps.push_back({stage, std::move(action)});
  next->places.push_back(where);
  api::guarded(where, [&] {
    next->applied();
    require_text_form(next->steps.back());
  });
  return Schedule(std::move(next));
}

Schedule Schedule::naive(const Function& function, const Sizes& sizes, Where where) {
  return api::Access::schedule(function, sizes, where, [](const Program&) { return Steps(); });
}

Schedule Schedule::default_for(const Function& function, const Target& target, const Sizes& sizes,
                               Where where) {
  return api::Access::schedule(function, sizes, where, [&](const Program& sized) {
    return default_schedule(sized, api::to_internal(target));
  });
}

Schedule Schedule::random(const Function& function, uint64_t seed, const Target& target,
                          const Sizes& sizes, Where where) {
  return api::Access::schedule(function, sizes, where, [&](const Program& sized) {
    return random_schedule(sized, api::to_internal(target), seed);
  });
}

Schedule Schedule::parse(const Function& function, std::string_view text, const Sizes& sizes,
                         Where where) {
  return api::Access::schedule(function, sizes, where, [&](const Program& sized) {
    return parse_schedule({"<schedule>", std::string(text)}, sized);
  });
}

const Function& Schedule::function() const { return impl_->function; }
const Sizes& Schedule::sizes() const { return impl_->sizes; }

std::vector<std::string> Schedule::stages() const {
  const Program program = impl_->applied().program;
  std::vector<std::string> names;
  for (const Stage& stage : program.stages) names.push_back(program.tensor(stage.id()).name);
  return names;
}

Schedule Schedule::on(std::string stage, Where where) const {
  auto next = std::make_shared<Impl>(*impl_);
  next->stage = std::move(stage);
  const Schedule result(std::move(next));
  result.loops(where);  // Refuses a stage that is not there.
  return result;
}

std::vector<std::string> Schedule::loops(Where where) const {
  return api::guarded(where, [&] {
    strop::Schedule applied = impl_->applied();
    const StageEditor editor(applied, impl_->stage, impl_->steps.size());
    std::vector<std::string> names;
    for (const Loop& loop : editor.nest().loops) names.push_back(applied.program.name_of(loop.var));
    return names;
  });
}

Schedule Schedule::split(std::string loop, int64_t factor, std::string outer, std::string inner,
                         Where where) const {
  return impl_->then(Split{std::move(loop), factor, std::move(outer), std::move(inner)}, where);
}

Schedule Schedule::fuse(std::string outer, std::string inner, std::string fused,
                        Where where) const {
  return impl_->then(Fuse{std::move(outer), std::move(inner), std::move(fused)}, where);
}

Schedule Schedule::reorder(std::vector<std::string> loops, Where where) const {
  return impl_->then(Reorder{std::move(loops)}, where);
}

Schedule Schedule::vectorize(std::string loop, Where where) const {
  return impl_->then(Vectorize{std::move(loop)}, where);
}

Schedule Schedule::unroll(std::string loop, int64_t factor, Where where) const {
  return impl_->then(Unroll{std::move(loop), factor}, where);
}

Schedule Schedule::parallel(std::string loop, Where where) const {
  return impl_->then(Parallel{std::move(loop)}, where);
}

Schedule Schedule::compute_inline(Where where) const { return impl_->then(Inline{}, where); }

Schedule Schedule::compute_at(std::string consumer, std::string loop, Where where) const {
  return impl_->then(ComputeAt{std::move(consumer), std::move(loop)}, where);
}

Schedule Schedule::accumulate_at(std::string loop, Where where) const {
  return impl_->then(AccumulateAt{std::move(loop)}, where);
}

Schedule Schedule::pack(std::string tensor, std::string loop, Where where) const {
  return impl_->then(Pack{std::move(tensor), std::move(loop)}, where);
}

Schedule Schedule::layout(std::string tensor, Where where) const {
  return impl_->then(Layout{std::move(tensor)}, where);
}

Schedule Schedule::rfactor(std::string axis, int64_t factor, std::string partial,
                           Where where) const {
  return impl_->then(Rfactor{std::move(axis), factor, std::move(partial)}, where);
}

Schedule Schedule::prefetch(std::string tensor, std::string loop, std::string ahead,
                            int64_t distance, Where where) const {
  return impl_->then(PrefetchAt{std::move(tensor), std::move(loop), std::move(ahead), distance},
                     where);
}

Schedule Schedule::bind(std::string loop, std::string index, Where where) const {
  return impl_->then(BindTo{std::move(loop), std::move(index)}, where);
}

Schedule Schedule::share(std::string tensor, std::string loop, const ShareOptions& options,
                         Where where) const {
  return impl_->then(
      Share{std::move(tensor), std::move(loop), options.pad, options.buffers, options.transposed},
      where);
}

Schedule Schedule::tensorize(std::string rows, std::string columns, std::string depth,
                             Where where) const {
  return impl_->then(Tensorize{std::move(rows), std::move(columns), std::move(depth)}, where);
}

Schedule Schedule::with_constants(std::set<std::string> inputs, Where where) const {
  api::guarded(where, [&] { with_constant_inputs(*impl_->sized, inputs); });
  auto next = std::make_shared<Impl>(*impl_);
  next->constants = std::move(inputs);
  return Schedule(std::move(next));
}

void Schedule::check() const {
  if (impl_->steps.empty()) return;
  api::guarded(impl_->places.back(), [&] {
    try {
      make_schedule(*impl_->sized, impl_->steps);
    } catch (const ScheduleError& error) {
      throw Error(error.what(), impl_->places.at(error.step));
    }
  });
}

std::string to_string(const Schedule& schedule) {
  return strop::to_string(api::Access::steps(schedule));
}

std::ostream& operator<<(std::ostream& stream, const Schedule& schedule) {
  return stream << to_string(schedule);
}

}  // namespace strop::dsl

namespace strop::api {

dsl::Schedule Access::schedule(const dsl::Function& function, const Sizes& sizes, dsl::Where where,
                               const std::function<Steps(const Program&)>& make_steps) {
  using Impl = dsl::Schedule::Impl;
  auto impl = std::make_shared<Impl>(Impl{.function = function, .sizes = sizes});
  guarded(where, [&] {
    impl->sized = std::make_shared<Program>(specialize(to_internal(function), sizes));
    impl->steps = make_steps(*impl->sized);
  });
  impl->places.assign(impl->steps.size(), where);
  const std::vector<Stage>& stages = impl->sized->stages;
  if (!stages.empty()) impl->stage = impl->sized->tensor(stages.back().id()).name;
  return dsl::Schedule(std::move(impl));
}

const Steps& Access::steps(const dsl::Schedule& schedule) { return schedule.impl_->steps; }

const std::set<std::string>& Access::constants(const dsl::Schedule& schedule) {
  return schedule.impl_->constants;
}

}  // namespace strop::api
