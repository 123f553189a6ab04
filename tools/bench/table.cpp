#include "tools/bench/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "core/support/text.h"

namespace strop::bench {
namespace {

using Cells = std::vector<std::string>;
using Ratio = std::optional<double>;

std::string line(const Cells& cells) { return "| " + join(cells, " | ") + " |\n"; }

std::string heading(const Cells& titles) {
  Cells rules(titles.size(), "---:");
  rules.front() = "---";
  return line(titles) + line(rules);
}

std::string format_ratio(Ratio ratio) { return ratio ? fmt::format("{:.2f}", *ratio) : "-"; }

std::string format_rate(const Row& row) {
  const double per_nanosecond = 1e-9 / row.comparison.seconds;
  return row.item.is_matmul() ? fmt::format("{:.1f} GFLOP/s", row.work.operations * per_nanosecond)
                              : fmt::format("{:.1f} GB/s", row.work.bytes * per_nanosecond);
}

Ratio ratio_to(const Row& row, const std::string& peer) {
  const auto found = row.comparison.peers.find(peer);
  return found == row.comparison.peers.end() ? Ratio() : found->second.ratio;
}

Ratio ratio_to_fastest(const Row& row) {
  Ratio least;
  for (const auto& [name, peer] : row.comparison.peers) {
    least = std::min(least.value_or(peer.ratio), peer.ratio);
  }
  return least;
}

/// Over the rows that have a ratio.
template <typename RatioOf>
Ratio geometric_mean(std::span<const Row> rows, RatioOf ratio_of) {
  double log_sum = 0;
  int count = 0;
  for (const Row& row : rows) {
    if (const Ratio ratio = ratio_of(row)) {
      log_sum += std::log(*ratio);
      ++count;
    }
  }
  return count == 0 ? Ratio() : std::exp(log_sum / count);
}

std::string case_line(const Row& row, const std::vector<std::string>& peers) {
  const Comparison& result = row.comparison;
  Cells cells{row.item.name() + (result.note.empty() ? "" : " (" + result.note + ")"),
              format_seconds(result.seconds), format_rate(row),
              fmt::format("{:.0f}%", 100 * row.least_seconds / result.seconds)};
  for (const std::string& peer : peers) {
    const Ratio ratio = ratio_to(row, peer);
    cells.push_back(format_ratio(ratio) + (ratio ? " " + result.peers.at(peer).route : ""));
  }
  cells.push_back(format_ratio(ratio_to_fastest(row)));
  return line(cells);
}

std::string group_line(std::span<const Row> rows, const std::vector<std::string>& peers) {
  Cells cells{rows.front().item.group, std::to_string(rows.size())};
  for (const std::string& peer : peers) {
    cells.push_back(
        format_ratio(geometric_mean(rows, [&](const Row& row) { return ratio_to(row, peer); })));
  }
  cells.push_back(format_ratio(geometric_mean(rows, ratio_to_fastest)));
  cells.push_back(
      format_ratio(ratio_to_fastest(*std::ranges::min_element(rows, {}, ratio_to_fastest))));
  return line(cells);
}

Cells around(Cells before, const std::vector<std::string>& peers, const Cells& after) {
  before.insert(before.end(), peers.begin(), peers.end());
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

}  // namespace

std::string format_seconds(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:.4g} µs", 1e6 * seconds)
                        : fmt::format("{:.4g} ms", 1e3 * seconds);
}

std::string format_tables(const std::vector<Row>& rows, const std::vector<std::string>& peers) {
  std::string text =
      heading(around({"Case", "Strop", "Rate", "Of limit"}, peers, {"Fastest peer"}));
  for (const Row& row : rows) text += case_line(row, peers);

  text +=
      "\n" + heading(around({"Geometric mean", "Cases"}, peers, {"Fastest peer", "Worst case"}));
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(
        first, rows.end(), [&](const Row& row) { return row.item.group != first->item.group; });
    text += group_line({first, last}, peers);
    first = last;
  }
  return text;
}

}  // namespace strop::bench
