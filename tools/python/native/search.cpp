#include "tools/python/native/search.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "api/bindings.h"
#include "strop/tune.h"
#include "tools/python/native/gil.h"
#include "tools/python/native/language.h"
#include "tools/python/native/tensors.h"

namespace strop::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

class Search {
 public:
  Search(const dsl::Function& function, const dsl::Target& target, const nb::dict& inputs,
         const std::vector<std::string>& constants, dsl::Sizes sizes, std::optional<double> seconds,
         std::optional<int64_t> trials, uint64_t seed, bool cold_cache, std::string database,
         bool verbose)
      : function_(function),
        options_{.target = target,
                 .cold_cache = cold_cache,
                 .constants = {constants.begin(), constants.end()},
                 .sizes = std::move(sizes),
                 .seconds = seconds,
                 .trials = trials,
                 .seed = seed,
                 .database = std::move(database),
                 .stop = &stop_} {
    for (const auto [name, value] : inputs) {
      options_.inputs.emplace(nb::cast<std::string>(name), to_argument(value));
    }
    options_.progress = [this](const dsl::TuneProgress& now) {
      const std::lock_guard lock(mutex_);
      progress_ = now;
    };
    options_.notice = [this](const std::string& line) {
      const std::lock_guard lock(mutex_);
      lines_.push_back(line);
    };
    if (verbose) options_.log = options_.notice;
  }

  dsl::TuneResult run() const { return dsl::tune(function_, options_, where_); }
  void stop() { stop_ = true; }

  std::optional<dsl::TuneProgress> progress() {
    const std::lock_guard lock(mutex_);
    return progress_;
  }

  std::vector<std::string> take_lines() {
    const std::lock_guard lock(mutex_);
    return std::exchange(lines_, {});
  }

 private:
  dsl::Function function_;
  dsl::Where where_ = caller();  ///< The database keeps it, as where the kernel came from.
  std::atomic<bool> stop_ = false;
  dsl::TuneOptions options_;

  std::mutex mutex_;
  std::optional<dsl::TuneProgress> progress_;
  std::vector<std::string> lines_;
};

}  // namespace

void bind_search(nb::module_& module) {
  using dsl::TuneProgress;
  using dsl::TuneResult;
  nb::class_<TuneProgress>(module, "Progress")
      .def_ro("trials", &TuneProgress::trials)
      .def_ro("failures", &TuneProgress::failures)
      .def_ro("elapsed_seconds", &TuneProgress::elapsed_seconds)
      .def_ro("best_seconds", &TuneProgress::best_seconds)
      .def_ro("seconds_left", &TuneProgress::seconds_left)
      .def_ro("trials_left", &TuneProgress::trials_left);
  nb::class_<TuneResult>(module, "Outcome")
      .def_ro("schedule", &TuneResult::schedule, nb::rv_policy::copy)
      .def_ro("seconds", &TuneResult::seconds)
      .def_ro("default_seconds", &TuneResult::default_seconds)
      .def_ro("trials", &TuneResult::trials)
      .def_ro("failures", &TuneResult::failures);
  nb::class_<Search>(module, "Search")
      .def(nb::init<const dsl::Function&, const dsl::Target&, const nb::dict&,
                    const std::vector<std::string>&, dsl::Sizes, std::optional<double>,
                    std::optional<int64_t>, uint64_t, bool, std::string, bool>(),
           "function"_a, "target"_a, "inputs"_a, "constants"_a, "sizes"_a, "seconds"_a.none(),
           "trials"_a.none(), "seed"_a, "cold_cache"_a, "database"_a, "verbose"_a)
      .def("run", &Search::run, nb::call_guard<Unlocked>())
      .def("stop", &Search::stop)
      .def("progress", &Search::progress)
      .def("take_lines", &Search::take_lines);
  module.def("parse_duration",
             [](const std::string& text) { return dsl::detail::parse_duration(text); });
}

}  // namespace strop::python
