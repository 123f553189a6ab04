#include "search/tuner/finalists.h"

#include <algorithm>
#include <utility>

#include "core/schedule/text.h"
#include "core/support/source.h"

namespace strop {
namespace {

constexpr size_t kMostRunnersUp = 6;

/// The most that a runner-up can have cost, over the best: about the error of a screen.
constexpr double kCloseRatio = 1.03;

}  // namespace

const CandidateCode& Finalists::Finalist::code() const {
  if (build.failure) throw CandidateFailure(*build.failure);
  return build.code.value();
}

Finalists::Finalists(const Database& database, const TrialHistory& history, CompilePool& compilers,
                     std::string default_schedule)
    : database_(database),
      history_(history),
      compilers_(compilers),
      default_schedule_(std::move(default_schedule)) {}

std::optional<RecordId> Finalists::default_trial() const {
  const TrialHistory::Entry* entry = history_.find_schedule(default_schedule_);
  return entry != nullptr && entry->cost ? std::optional(entry->id) : std::nullopt;
}

std::vector<RecordId> Finalists::runners_up() const {
  const TrialRecord& best = history_.best().value();
  const double bar = kCloseRatio * history_.cost(best.id).value();
  std::vector<RecordId> ids;
  const auto add = [&](RecordId id) {
    if (id != best.id && id != default_trial() && std::ranges::count(ids, id) == 0) {
      ids.push_back(id);
    }
  };
  for (const TrialHistory::Entry& leader : history_.cheapest(kMostRunnersUp)) {
    if (leader.cost <= bar) add(leader.id);
  }
  if (best.against && history_.cost(*best.against)) add(*best.against);
  return ids;
}

void Finalists::keep(RecordId trial, CandidateCode code) {
  codes_.emplace(trial, std::move(code));
  const std::vector<RecordId> runners = runners_up();
  std::erase_if(codes_, [&](const auto& kept) {
    const RecordId id = kept.first;
    return id != history_.best()->id && id != default_trial() &&
           std::ranges::count(runners, id) == 0;
  });
}

std::vector<Finalists::Finalist> Finalists::gather(const std::vector<RecordId>& trials) {
  std::vector<Finalist> finalists;
  for (const RecordId id : trials) {
    Finalist& finalist = finalists.emplace_back(Finalist{.trial = database_.trial(id)});
    try {
      if (!finalist.trial.ok()) {
        finalist.build.failure.emplace(TrialStatus::Refused, finalist.trial.message);
      } else if (const auto kept = codes_.find(id); kept != codes_.end()) {
        finalist.build.code = kept->second;
      } else {
        compilers_.submit(parse_steps({"schedule", finalist.trial.schedule}));
      }
    } catch (const SourceError& error) {
      finalist.build.failure.emplace(TrialStatus::Refused, error.what());
    }
  }
  for (auto& [trial, build] : finalists) {
    if (!build.code && !build.failure) build = compilers_.take();
    if (build.code) codes_.emplace(trial.id, *build.code);
  }
  return finalists;
}

}  // namespace strop
