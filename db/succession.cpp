#include "db/succession.h"

#include "db/sqlite.h"

namespace strop {
namespace {

struct Winner {
  std::string uid;
  double crowned_at = 0;
  std::optional<double> seconds;
};

std::optional<Winner> winner_of(const StoredChain& chain) {
  const std::optional<TrialRecord> best = chain.database.best_trial(chain.workload, chain.compiler);
  if (!best) return std::nullopt;
  sqlite::Statement row = chain.database.connection().query(
      "SELECT uid, crowned_at FROM trials WHERE id = ?", best->id);
  row.step();
  return Winner{row.text(), row.real(), best->seconds};
}

/// Only stamps of one trial are compared, and each crowning advances them whatever the clock says.
bool knows(const Database& database, const Winner& winner) {
  return database.connection().execute("SELECT 1 FROM trials WHERE uid = ? AND crowned_at >= ?",
                                       winner.uid, winner.crowned_at) != 0;
}

}  // namespace

Succession settle_succession(const StoredChain& destination, const StoredChain& source) {
  const std::optional<Winner> ours = winner_of(destination);
  const std::optional<Winner> theirs = winner_of(source);
  if (!ours) return {.best_is_new = theirs.has_value()};
  if (!theirs || knows(destination.database, *theirs)) return {.best = ours->uid};
  if (knows(source.database, *ours)) {
    return {.best = theirs->uid, .best_is_new = theirs->uid != ours->uid, .source_is_ahead = true};
  }
  if (theirs->seconds < ours->seconds) {
    return {.best = theirs->uid, .challenger = ours->uid, .best_is_new = true};
  }
  return {.best = ours->uid, .challenger = theirs->uid};
}

void enact(const Succession& succession, const StoredChain& destination) {
  const sqlite::Connection& connection = destination.database.connection();
  const RecordId best = connection.execute("SELECT id FROM trials WHERE uid = ?", succession.best);
  if (best == 0) return;
  connection.execute(
      "UPDATE trials SET incumbent = 0 WHERE workload = ? AND compiler = ? AND incumbent AND id > "
      "?",
      destination.workload, destination.compiler, best);
  connection.execute(
      "UPDATE trials SET incumbent = 1, challenger = 0 WHERE id = ? AND (challenger OR NOT "
      "incumbent)",
      best);
  connection.execute("UPDATE trials SET challenger = 1 WHERE uid = ?", succession.challenger);
}

}  // namespace strop
