#include "search/tuner/tuner.h"

#include <array>
#include <string_view>

#include "search/tuner/search.h"

namespace strop {
namespace {

struct EndNames {
  std::string_view key;
  std::string_view phrase;
};

/// By TuneEnd.
constexpr std::array<EndNames, 7> kEnds{{{"time", "the time was spent"},
                                         {"trials", "the trials were spent"},
                                         {"converged", "the search converged"},
                                         {"limit", "the best is at the machine's limit"},
                                         {"exhausted", "every schedule was tried"},
                                         {"interrupted", "it was interrupted"},
                                         {"failed", "no candidate worked"}}};

TuneEnd run_to_end(Search& search) {
  try {
    search.begin();
    while (true) {
      if (const std::optional<TuneEnd> end = search.step()) return *end;
    }
  } catch (const Cancelled&) {
    return search.interrupted() ? TuneEnd::Interrupted : TuneEnd::TimeSpent;
  }
}

}  // namespace

std::string to_string(TuneEnd end) {
  return std::string(kEnds.at(static_cast<size_t>(end)).phrase);
}

std::string key_of(TuneEnd end) { return std::string(kEnds.at(static_cast<size_t>(end)).key); }

TuneEnd parse_end(const std::string& key) {
  for (size_t end = 0; end < kEnds.size(); ++end) {
    if (kEnds.at(end).key == key) return static_cast<TuneEnd>(end);
  }
  throw InputError("`{}` is not a way for a search to end", key);
}

TuneResult tune(const TuneRequest& request, Database& database, const TuneMonitor& monitor) {
  Search search(request, database, monitor);
  return search.close(run_to_end(search));
}

}  // namespace strop
