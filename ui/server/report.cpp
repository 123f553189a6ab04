#include "ui/server/report.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "core/support/text.h"
#include "ui/page/assets.h"
#include "ui/server/access.h"
#include "ui/server/api.h"
#include "ui/server/details.h"

namespace strop::dashboard {
namespace {

constexpr size_t kMostDataBytes = 16'000'000;  // Small enough for e-mail.
constexpr std::chrono::seconds kTimeToCompile(30);

// All workloads share these.
constexpr int64_t kPointsInAll = 20'000;
constexpr int64_t kTrialsInAll = 2000;

// One workload gets no more than these.
constexpr int64_t kMostPoints = 1000;
constexpr int64_t kMostTrials = 100;

/// A JSON object of answers under their routes, which never outgrows its limit.
class Answers {
 public:
  explicit Answers(Snapshot& snapshot) : snapshot_(snapshot) {}

  /// A refusal is an answer too. The key is the path, unless one is given.
  void ask(const std::string& path, const Parameters& parameters = {}, std::string key = {}) {
    if (key.empty()) key = path;
    if (full_ || keys_.contains(key)) return;
    try {
      add(key, answer(snapshot_, path, parameters));
    } catch (const HttpError& error) {
      add(key, error.to_json().to_string());
    }
  }

  void add(const std::string& key, const std::string& json) {
    // With no `<` in it, no name can end the element that holds the data.
    const std::string member = fmt::format("\"{}\":{}", key, join(split(json, '<'), "\\u003c"));
    full_ = full_ || members_.size() + member.size() + 3 > kMostDataBytes;
    if (full_) return;
    members_ += keys_.empty() ? member : "," + member;
    keys_.insert(key);
  }

  std::string to_string() const { return "{" + members_ + "}"; }

 private:
  Snapshot& snapshot_;
  std::set<std::string> keys_;
  std::string members_;
  bool full_ = false;
};

/// A workload, and those of its trials that the report keeps.
struct Subject {
  const StoredWorkload& workload;
  std::optional<TrialRecord> best;
  std::optional<TrialRecord> first;
  std::set<RecordId> trials;

  std::string id() const { return std::to_string(workload.record.id); }
};

Subject choose_trials(Snapshot& snapshot, RecordId id, int64_t count) {
  const Survey& survey = snapshot.survey();
  Subject subject{snapshot.owner(id), snapshot.database().best_trial(id), survey.first_trial(id)};
  if (subject.best) subject.trials.insert(subject.best->id);
  if (subject.first) subject.trials.insert(subject.first->id);
  const TrialFilter fastest{.workload = id, .by_time = true};
  for (const TrialRecord& trial : survey.trials(fastest, {.limit = count}).items) {
    subject.trials.insert(trial.id);
  }
  std::vector<Failures> causes = failure_causes(snapshot, id);
  causes.resize(std::min(std::ssize(causes), count));
  for (const Failures& cause : causes) subject.trials.insert(cause.first);
  return subject;
}

std::string trial_path(RecordId id) { return fmt::format("/api/trials/{}", id); }

void add_workload(Answers& answers, Snapshot& snapshot, const Subject& subject, int64_t points) {
  const std::string path = "/api/workloads/" + subject.id();
  answers.ask(path);
  answers.ask(path + "/history", {{"points", std::to_string(points)}});
  answers.ask(path + "/failures");
  answers.ask("/api/runs", {{"workload", subject.id()}}, "/api/runs?workload=" + subject.id());

  std::vector<Json> items;
  for (const RecordId id : subject.trials) {
    items.push_back(trial_json(subject.workload, snapshot.trial(id)));
  }
  const int64_t total = snapshot.survey().count_trials(subject.workload.record.id);
  answers.add("/api/trials?workload=" + subject.id(),
              list_json(items, total, {.limit = std::ssize(items)}).to_string());
  if (subject.best) answers.ask(trial_path(subject.best->id));
}

/// The loops and the code that a person reads: not LLVM's IR or PTX.
void add_code(Answers& answers, const Subject& subject, const TrialRecord& trial) {
  constexpr size_t kStages = 2;
  const std::string path = trial_path(trial.id);
  answers.ask(path);
  answers.ask(path + "/explanation");
  std::vector<std::string> stages = stages_of(subject.workload);
  stages.resize(kStages);
  for (const std::string& stage : stages) {
    answers.ask(path + "/code", {{"emit", stage}}, path + "/code?emit=" + stage);
  }
}

/// What matters most comes first, as there may be no room for the rest.
std::string gather_answers(Snapshot& snapshot) {
  const auto records = snapshot.survey().workloads({.limit = kLongestPage}).items;
  const auto share = [&](int64_t all) { return all / std::max<int64_t>(1, std::ssize(records)); };
  std::vector<Subject> subjects;
  for (const WorkloadRecord& record : records) {
    subjects.push_back(
        choose_trials(snapshot, record.id, std::min(share(kTrialsInAll), kMostTrials)));
  }

  Answers answers(snapshot);
  answers.ask("/api/status");
  answers.ask("/api/workloads", {{"limit", std::to_string(kLongestPage)}});
  answers.ask("/api/runs", {{"limit", std::to_string(kLongestPage)}});
  for (const Subject& subject : subjects) {
    add_workload(answers, snapshot, subject, std::min(share(kPointsInAll), kMostPoints));
  }
  for (const Subject& subject : subjects) {
    answers.ask("/api/workloads/" + subject.id() + "/choices");
  }
  const auto deadline = std::chrono::steady_clock::now() + kTimeToCompile;
  for (const auto which : {&Subject::best, &Subject::first}) {
    for (const Subject& subject : subjects) {
      if (subject.*which && std::chrono::steady_clock::now() < deadline) {
        add_code(answers, subject, *(subject.*which));
      }
    }
  }
  for (const Subject& subject : subjects) {
    for (const RecordId id : subject.trials) answers.ask(trial_path(id));
  }
  return answers.to_string();
}

/// The text on either side of a mark.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, std::string_view mark) {
  const size_t place = text.find(mark);
  if (place == std::string_view::npos) throw InternalError("the page lacks `{}`", mark);
  return {text.substr(0, place), text.substr(place + mark.size())};
}

}  // namespace

std::string report_html(const Site& site) {
  const auto [start, rest] = cut_at(page_html(), R"(<link rel="stylesheet" href="page.css">)");
  const auto [middle, end] = cut_at(rest, R"(<script type="module" src="page.js"></script>)");
  const std::string nonce = random_token();
  Snapshot snapshot(site);
  return fmt::format(
      R"({0}<meta http-equiv="Content-Security-Policy" content="{1}">
<style nonce="{2}">{3}</style>{4}<script type="application/json" id="report">{5}</script>
<script type="module" nonce="{2}">{6}</script>{7})",
      start, page_policy("'nonce-" + nonce + "'"), nonce, page_style(), middle,
      gather_answers(snapshot), page_script(), end);
}

}  // namespace strop::dashboard
