#include "search/tuner/candidate_queue.h"

#include <algorithm>
#include <utility>

#include "measure/memory_cap.h"
#include "search/tuner/workload.h"

namespace strop {
namespace {

/// Proposing and timing go one at a time, so more would only hold memory and descriptors.
constexpr int kMostCompilers = 32;

/// OpenCL's device may be the processor itself, and its driver does the compiling in any case.
bool overlaps_timing(const Target& target) { return target.gpu && target.gpu->api == GpuApi::Cuda; }

}  // namespace

CompilePool make_compile_pool(const TuneRequest& request, Pulse pulse) {
  // A short kernel's time on a GPU is that of launching it, which needs a core.
  const int cores =
      affordable_compilers(host_allowance()) - (overlaps_timing(request.target) ? 1 : 0);
  constexpr double kStagesInADeadline = 50;
  const double deadlines =
      std::max(1.0, static_cast<double>(request.program.stages.size()) / kStagesInADeadline);
  return {request.worker, worker_task(request),
          request.compilers.value_or(std::clamp(cores, 1, kMostCompilers)),
          deadlines * request.deadlines.compile, std::move(pulse)};
}

CandidateQueue::CandidateQueue(CompilePool& compilers, const TrialHistory& history,
                               const Target& target)
    : compilers_(compilers), history_(history), overlaps_timing_(overlaps_timing(target)) {}

/// A proposal learns nothing from the rest of its batch, so batches stay small beside what is
/// known. A few candidates for each compiler even out their times.
int64_t CandidateQueue::wanted_size() const {
  if (!waiting_.empty() && !overlaps_timing_) return 0;
  if (history_.size() == 0 || compilers_.size() == 1) return overlaps_timing_ ? 2 : 1;
  return std::min(2 + (history_.size() / 6), int64_t{3} * compilers_.size());
}

void CandidateQueue::push(TrialRecord trial, const Steps& steps) {
  const bool is_new = std::ranges::none_of(
      waiting_, [&](const Waiting& ahead) { return ahead.item.trial.schedule == trial.schedule; });
  waiting_.push_back({.item = {.trial = std::move(trial)}, .in_pool = is_new});
  if (is_new) compilers_.submit(steps, [this](const std::string& digest) { return claim(digest); });
}

CandidateQueue::Item CandidateQueue::pop() {
  if (!overlaps_timing_) compilers_.settle();
  take_build(waiting_.front());
  Item item = std::move(waiting_.front().item);
  waiting_.pop_front();
  item.trial.code_digest = item.build.digest;
  item.trial.compile_seconds = item.build.seconds;
  return item;
}

void CandidateQueue::collect() {
  for (Waiting& waiting : waiting_) take_build(waiting);
}

void CandidateQueue::clear() {
  compilers_.clear();
  waiting_.clear();
  claimed_.clear();
}

void CandidateQueue::take_build(Waiting& waiting) {
  if (waiting.in_pool) waiting.item.build = compilers_.take();
  waiting.in_pool = false;
}

/// Whether that code is new.
bool CandidateQueue::claim(const std::string& digest) {
  const auto is_recorded = [&](const std::string& code) {
    return history_.find_code(code) != nullptr;
  };
  std::erase_if(claimed_, is_recorded);
  return !is_recorded(digest) && claimed_.insert(digest).second;
}

}  // namespace strop
