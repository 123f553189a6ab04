#include "tools/cli/common/db_source.h"

#include <fmt/core.h>

#include <utility>

#include "core/support/error.h"

namespace strop::cli {

Database open_source(const std::string& path) {
  std::optional<Database> source = Database::open_untouched(path);
  if (!source) throw InputError("there is no database at {}", path);
  return *std::move(source);
}

std::string damage_text(const Damage& damage) {
  const std::string id = damage.id != 0 ? fmt::format(" {}", damage.id) : "";
  return fmt::format("{}{}: {}", damage.record, id, damage.cause);
}

Json damage_json(const std::vector<Damage>& damage) {
  std::vector<Json> items;
  items.reserve(damage.size());
  for (const auto& [record, id, cause] : damage) {
    items.push_back(
        Json::object({{"record", record}, {"id", id != 0 ? Json(id) : Json()}, {"cause", cause}}));
  }
  return items;
}

void note_left_out(const std::string& source, const std::vector<Damage>& damage) {
  for (const Damage& each : damage) {
    fmt::print(stderr, "strop: error: {}: left out {}\n", source, damage_text(each));
  }
}

}  // namespace strop::cli
