#include "db/merge.h"

#include <fmt/core.h>

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "db/json_column.h"
#include "db/sqlite.h"
#include "db/succession.h"
#include "db/table.h"

namespace strop {
namespace {

/// From the source's ids to the destination's. A record that is left out has no entry.
using IdMap = std::map<RecordId, RecordId>;

/// The destination's workload, and a compiler.
using ChainKey = std::pair<RecordId, std::string>;

RecordId id_in(const Row& row, const std::string& column) {
  return std::get<int64_t>(row.at(column));
}

Row without(Row row, std::initializer_list<const char*> columns) {
  for (const char* column : columns) row.erase(column);
  return row;
}

/// When the device was last tuned on.
double last_run_on(const Database& database, RecordId device) {
  sqlite::Statement row = database.connection().query(
      "SELECT max(updated_at) FROM runs "
      "WHERE workload IN (SELECT id FROM workloads WHERE device = ?)",
      device);
  row.step();
  return row.real();
}

/// It holds the ids of all but the trials, which are many, and are found by uid.
class Merger {
 public:
  Merger(Database& destination, const Database& source,
         const std::optional<std::vector<RecordId>>& only)
      : destination_(destination),
        source_(source),
        into_(destination.connection()),
        from_(source.connection()),
        only_(only ? to_column(*only) : "") {}

  MergeReport run() {
    each("devices", "true", &Merger::merge_device);
    each("programs", "true", &Merger::merge_program);
    each("workloads", is_wanted("id"), &Merger::merge_workload);
    each("runs", is_wanted("workload"), &Merger::merge_run);
    each("trials", is_wanted("workload"), &Merger::merge_trial);
    each("baselines", "true", &Merger::merge_baseline);
    for (const auto& [chain, succession] : successions_) {
      enact(succession, {destination_, chain.first, chain.second});
      report_.new_bests += succession.best_is_new ? 1 : 0;
      report_.challengers += succession.challenger ? 1 : 0;
    }
    report_.workload_ids = workloads_;
    return report_;
  }

 private:
  using Step = void (Merger::*)(const StoredTable& table, Row& row);

  std::string is_wanted(std::string_view workload) const {
    if (only_.empty()) return "true";
    return fmt::format("{} IN (SELECT value FROM json_each('{}'))", workload, only_);
  }

  /// Gives each sound row of the source to the step, with the destination's table.
  void each(std::string_view name, std::string_view condition, Step step) {
    const StoredTable ours(into_, name);
    const StoredTable theirs(from_, name);
    theirs.for_each(condition, [&](Row& row) {
      if (std::optional<Damage> damage = theirs.damage(row)) {
        report_.damaged.push_back(*std::move(damage));
      } else {
        (this->*step)(ours, row);
      }
    });
  }

  /// Translates a reference. False if it is to a record that was left out, or that the source
  /// lacks.
  bool relink(const StoredTable& table, Row& row, const std::string& column, const IdMap& ids) {
    const RecordId theirs = id_in(row, column);
    if (const auto ours = ids.find(theirs); ours != ids.end()) {
      row.at(column) = ours->second;
      return true;
    }
    if (from_.execute(fmt::format("SELECT 1 FROM {}s WHERE id = ?", column), theirs) == 0) {
      report_.damaged.push_back(
          {table.noun(), id_in(row, "id"), fmt::format("its `{}` is gone", column)});
    }
    return false;
  }

  static RecordId append(const StoredTable& table, Row& row) {
    row.at("id") = std::nullopt;
    return table.insert(row);
  }

  /// The destination's id of the row that has the same `key`, or 0. If the source's `stamp` is the
  /// later, that row takes the source's values, but for those that are `kept`.
  RecordId refresh(const StoredTable& table, const Row& row, const std::string& key,
                   const std::string& stamp, std::initializer_list<const char*> kept) {
    sqlite::Statement found = into_.query(
        fmt::format("SELECT id, {} < ? FROM {}s WHERE {} = ?", stamp, table.noun(), key));
    found.bind_value(row.at(stamp));
    found.bind_value(row.at(key));
    if (!found.step()) return 0;
    const RecordId id = found.integer();
    if (found.integer() != 0) table.update(id, without(row, kept));
    return id;
  }

  /// What both files measured is taken from the one that used the device last.
  void merge_device(const StoredTable& /*table*/, Row& row) {
    const DeviceRecord theirs = source_.device(id_in(row, "id"));
    const std::optional<DeviceRecord> ours = destination_.find_device(theirs.name, theirs.target);
    if (!ours) {
      devices_[theirs.id] = destination_.add_device(theirs);
      return;
    }
    const bool later = last_run_on(source_, theirs.id) > last_run_on(destination_, ours->id);
    DeviceRecord merged = later ? theirs : *ours;
    const DeviceRecord& other = later ? *ours : theirs;
    merged.caches.insert(other.caches.begin(), other.caches.end());
    merged.limits.insert(other.limits.begin(), other.limits.end());
    if (later || merged.caches != ours->caches || merged.limits != ours->limits) {
      destination_.add_device(merged);
    }
    devices_[theirs.id] = ours->id;
  }

  void merge_program(const StoredTable& table, Row& row) {
    const RecordId theirs = id_in(row, "id");
    const RecordId known = refresh(table, row, "digest", "used_at", {"id"});
    programs_[theirs] = known != 0 ? known : append(table, row);
  }

  void merge_workload(const StoredTable& table, Row& row) {
    if (!relink(table, row, "program", programs_) || !relink(table, row, "device", devices_))
      return;
    const RecordId theirs = id_in(row, "id");
    RecordId ours = find_workload(row);
    if (ours == 0) {
      ours = append(table, row);
      ++report_.workloads;
    }
    workloads_[theirs] = ours;

    sqlite::Statement compilers = from_.query(
        "SELECT DISTINCT compiler FROM trials WHERE workload = ? AND incumbent", theirs);
    while (compilers.step()) {
      const std::string compiler = compilers.text();
      successions_[{ours, compiler}] =
          settle_succession({destination_, ours, compiler}, {source_, theirs, compiler});
    }
  }

  /// All of its columns identify it. Its JSON is first put in the form that Strop writes.
  RecordId find_workload(Row& row) const {
    const WorkloadRecord workload = source_.workload(id_in(row, "id"));
    row.at("sizes") = to_column(workload.sizes);
    row.at("constants") = to_column(workload.constants);
    const Row identity = without(row, {"id"});
    std::string sql = "SELECT id FROM workloads WHERE true";
    for (const auto& [column, value] : identity) sql += fmt::format(" AND {} = ?", column);
    sqlite::Statement found = into_.query(sql);
    for (const auto& [column, value] : identity) found.bind_value(value);
    return found.run();
  }

  void merge_run(const StoredTable& table, Row& row) {
    if (!relink(table, row, "workload", workloads_)) return;
    const RecordId theirs = id_in(row, "id");
    const RecordId known = refresh(table, row, "uid", "updated_at", {"id"});
    runs_[theirs] = known != 0 ? known : append(table, row);
  }

  void merge_trial(const StoredTable& table, Row& row) {
    if (!relink(table, row, "workload", workloads_) || !relink(table, row, "run", runs_)) return;
    if (const int64_t* rival = std::get_if<int64_t>(&row.at("against"))) {
      const std::optional<RecordId> ours = our_trial(*rival);
      row.at("against") = ours ? sqlite::Value(*ours) : std::nullopt;
    }
    const RecordId workload = id_in(row, "workload");
    const RecordId known =
        refresh(table, row, "uid", "crowned_at", {"id", "number", "incumbent", "challenger"});
    if (known == 0) {
      row.at("number") =
          1 + into_.execute("SELECT number FROM trials WHERE workload = ? ORDER BY id DESC LIMIT 1",
                            workload);
      append(table, row);
      ++report_.trials;
    } else if (source_is_ahead({workload, std::get<std::string>(row.at("compiler"))})) {
      into_.execute("UPDATE trials SET challenger = ?1 WHERE id = ?2 AND challenger <> ?1",
                    id_in(row, "challenger"), known);
    }
  }

  bool source_is_ahead(const ChainKey& chain) const {
    const auto found = successions_.find(chain);
    return found != successions_.end() && found->second.source_is_ahead;
  }

  /// A trial's baselines are measured together, and so the later file's replace all of the other's.
  void merge_baseline(const StoredTable& table, Row& row) {
    const RecordId theirs = id_in(row, "trial");
    const std::optional<RecordId> ours = our_trial(theirs);
    if (!ours) return;
    const auto [later, first] = has_later_baselines_.try_emplace(theirs);
    if (first) {
      later->second = baselines_stamp(from_, theirs) > baselines_stamp(into_, *ours);
      if (later->second) into_.execute("DELETE FROM baselines WHERE trial = ?", *ours);
    }
    row.at("trial") = *ours;
    if (later->second) table.insert(row);
  }

  static double baselines_stamp(const sqlite::Connection& connection, RecordId trial) {
    sqlite::Statement row =
        connection.query("SELECT max(created_at) FROM baselines WHERE trial = ?", trial);
    row.step();
    return row.real();
  }

  std::optional<RecordId> our_trial(RecordId theirs) const {
    sqlite::Statement uid = from_.query("SELECT uid FROM trials WHERE id = ?", theirs);
    if (!uid.step()) return std::nullopt;
    const RecordId ours = into_.execute("SELECT id FROM trials WHERE uid = ?", uid.text());
    return ours != 0 ? std::optional(ours) : std::nullopt;
  }

  Database& destination_;
  const Database& source_;
  const sqlite::Connection& into_;
  const sqlite::Connection& from_;
  std::string only_;  ///< A JSON list of workloads, or empty for all.
  IdMap devices_;
  IdMap programs_;
  IdMap workloads_;
  IdMap runs_;
  std::map<ChainKey, Succession> successions_;
  std::map<RecordId, bool> has_later_baselines_;  ///< By the source's trial.
  MergeReport report_;
};

}  // namespace

MergeReport merge(Database& destination, const Database& source,
                  const std::optional<std::vector<RecordId>>& only) {
  destination.connection().use_large_cache();
  destination.connection().execute("PRAGMA synchronous = FULL");  // The source may be deleted next.
  sqlite::Transaction transaction(destination.connection());
  const sqlite::Snapshot snapshot(source.connection());
  MergeReport report = Merger(destination, source, only).run();
  transaction.commit();
  return report;
}

}  // namespace strop
