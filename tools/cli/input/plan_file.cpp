#include "tools/cli/input/plan_file.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <span>
#include <utility>

#include "core/runtime/runtime.h"
#include "core/support/located_json.h"
#include "core/support/spelling.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/input/size_ranges.h"

namespace strop::cli {
namespace {

using Kind = JsonNode::Kind;

constexpr double kLargestNumber = 1e15;  // A double holds every whole number up to it.

void require_kind(const JsonNode& node, Kind kind, std::string_view expected) {
  if (node.kind != kind) throw InputError("expected {}", expected);
}

/// Quotes round a number change nothing.
const std::string& scalar(const JsonNode& node, std::string_view expected) {
  if (node.text.empty() || node.kind == Kind::Null) throw InputError("expected {}", expected);
  return node.text;
}

Located<std::string> located_text(const JsonNode& node, std::string_view expected) {
  return {scalar(node, expected), node.span};
}

/// A list of one needs no brackets.
std::span<const JsonNode> one_or_many(const JsonNode& node) {
  return node.kind == Kind::List ? std::span(node.items) : std::span(&node, 1);
}

/// Also takes `128.0` and `1e3`, as scripts write them.
uint64_t whole_number(const JsonNode& node, const std::string& what, uint64_t least,
                      uint64_t most) {
  const std::string& text = scalar(node, "a whole number");
  const std::optional<double> real = parse_real(text);
  const bool whole = real && *real == std::floor(*real) && std::abs(*real) <= kLargestNumber;
  return parse_count(what, whole ? fmt::format("{:.0f}", *real) : text, least, most);
}

double read_weight(const JsonNode& node) {
  const std::optional<double> weight = parse_real(scalar(node, "a number"));
  if (weight && *weight >= 1 / kLargestNumber && *weight <= kLargestNumber) return *weight;
  throw InputError("`weight` must be a positive number, from {:g} to {:g}, but it is `{}`",
                   1 / kLargestNumber, kLargestNumber, node.text);
}

/// One value, or the buckets of a range.
std::vector<int64_t> read_size(const JsonNode& node, const std::string& name) {
  if (node.kind == Kind::String && !node.text.empty() && !parse_real(node.text)) {
    return buckets(parse_size_range(name, node.text));
  }
  return {static_cast<int64_t>(whole_number(node, fmt::format("size `{}`", name), 0, INT64_MAX))};
}

class PlanReader {
 public:
  PlanReader(Problems& problems, std::time_t now) : problems_(problems), now_(now) {}

  PlanFile read(const JsonNode& root);

 private:
  /// Each may throw InputError about the node that it is given.
  using Reader = std::function<void(const JsonNode&)>;
  using Keys = std::map<std::string, Reader>;

  void read_each(std::span<const JsonNode> nodes, const Reader& read);
  void read_object(const JsonNode& node, const Keys& keys, const std::string& required);
  static Keys condition_keys(Conditions& conditions);
  void read_entries(const JsonNode& node);
  PlanEntry read_entry(const JsonNode& node);
  std::vector<SizeGrid> read_sizes(const JsonNode& node);
  SizeGrid read_grid(const JsonNode& node);
  void require_room_for(size_t shapes);
  Located<Assignments> read_assignments(const JsonNode& node, std::string_view example);
  Located<std::set<std::string>> read_names(const JsonNode& node);

  Problems& problems_;
  std::time_t now_;
  PlanFile plan_;
  size_t shapes_ = 0;
  bool is_too_large_ = false;
};

void PlanReader::read_each(std::span<const JsonNode> nodes, const Reader& read) {
  for (const JsonNode& node : nodes) problems_.attempt(node.span, [&] { read(node); });
}

void PlanReader::read_object(const JsonNode& node, const Keys& keys, const std::string& required) {
  require_kind(node, Kind::Object, fmt::format("an object, with the key `{}`", required));
  std::vector<std::string> names;
  for (const auto& [name, read] : keys) names.push_back(name);

  bool misspelt = false;
  read_each(node.items, [&](const JsonNode& member) {
    if (keys.contains(member.key)) {
      keys.at(member.key)(member);
    } else {
      misspelt = true;
      problems_.add(member.key_span,
                    fmt::format("unknown key `{}`; {}", member.key, suggest(member.key, names)));
    }
  });
  if (!misspelt && std::ranges::count(node.items, required, &JsonNode::key) == 0) {
    throw InputError("the key `{}` is missing", required);
  }
}

PlanReader::Keys PlanReader::condition_keys(Conditions& conditions) {
  const auto read_threads = [&](const JsonNode& value) {
    conditions.threads = static_cast<int>(whole_number(value, "`threads`", 1, STROP_MOST_THREADS));
  };
  return {
      {"target", [&](auto& value) { conditions.target = located_text(value, "one target"); }},
      {"threads", read_threads},
      {"cache", [&](auto& value) { conditions.cache = located_text(value, "`warm` or `cold`"); }}};
}

PlanFile PlanReader::read(const JsonNode& root) {
  const auto read_time = [&](const JsonNode& value) {
    plan_.seconds = parse_duration(scalar(value, R"(a duration, such as "8h")"));
  };
  const auto read_until = [&](const JsonNode& value) {
    plan_.until = {parse_moment(scalar(value, R"(a time, such as "07:00")"), now_), value.span};
  };
  Keys keys{{"time", read_time}, {"until", read_until}, {"workloads", [&](auto& value) {
                                                           read_entries(value);
                                                         }}};
  keys.merge(condition_keys(plan_.defaults));
  problems_.attempt(root.span, [&] { read_object(root, keys, "workloads"); });
  if (is_too_large_) plan_.entries.clear();  // Loading their kernels would only delay the refusal.
  return std::move(plan_);
}

void PlanReader::read_entries(const JsonNode& node) {
  if (one_or_many(node).empty()) throw InputError("the plan has no workloads");
  read_each(one_or_many(node), [&](const JsonNode& item) {
    const size_t earlier = problems_.count();
    PlanEntry entry = read_entry(item);
    if (problems_.count() == earlier) plan_.entries.push_back(std::move(entry));
  });
}

PlanEntry PlanReader::read_entry(const JsonNode& node) {
  PlanEntry entry;
  Keys keys{
      {"kernel", [&](auto& value) { entry.kernel = located_text(value, "a file or an op"); }},
      {"name", [&](auto& value) { entry.name = located_text(value, "the name of a def"); }},
      {"sizes", [&](auto& value) { entry.sizes = read_sizes(value); }},
      {"weight", [&](auto& value) { entry.weight = read_weight(value); }},
      {"constants", [&](auto& value) { entry.constants = read_names(value); }},
      {"defines", [&](auto& value) { entry.defines = read_assignments(value, R"("eps": 1e-5)"); }},
      {"inputs", [&](auto& value) { entry.inputs = read_assignments(value, R"("A": "a.npy")"); }}};
  keys.merge(condition_keys(entry.conditions));
  read_object(node, keys, "kernel");
  if (entry.sizes.empty())
    entry.sizes.push_back(read_grid({.kind = Kind::Object, .span = node.span}));
  return entry;
}

std::vector<SizeGrid> PlanReader::read_sizes(const JsonNode& node) {
  if (one_or_many(node).empty()) throw InputError("the list has no shapes");
  std::vector<SizeGrid> grids;
  read_each(one_or_many(node), [&](const JsonNode& item) { grids.push_back(read_grid(item)); });
  return grids;
}

SizeGrid PlanReader::read_grid(const JsonNode& node) {
  require_kind(node, Kind::Object, R"(sizes by name, as in {"M": [1, 128], "N": 768})");
  SizeGrid grid{.span = node.span};
  read_each(node.items, [&](const JsonNode& member) {
    const std::span<const JsonNode> items = one_or_many(member);
    if (items.empty()) throw InputError("size `{}` has no values", member.key);
    std::vector<int64_t> values;
    read_each(items, [&](const JsonNode& item) {
      std::ranges::copy(read_size(item, member.key), std::back_inserter(values));
    });
    require_room_for(grid.shapes.size() * values.size());
    grid.names.emplace(member.key, member.key_span);
    grid.shapes = combine_sizes(std::exchange(grid.shapes, {}), member.key, values);
  });
  if (node.items.empty()) require_room_for(1);
  shapes_ += grid.shapes.size();
  return grid;
}

void PlanReader::require_room_for(size_t shapes) {
  if (shapes_ + shapes <= kMostShapes) return;
  is_too_large_ = true;
  throw InputError("with these values the plan has over {} shapes", kMostShapes);
}

Located<Assignments> PlanReader::read_assignments(const JsonNode& node, std::string_view example) {
  require_kind(node, Kind::Object, fmt::format("values by name, as in {{{}}}", example));
  Assignments values;
  read_each(node.items,
            [&](const JsonNode& member) { values[member.key] = scalar(member, "one value"); });
  return {values, node.span};
}

Located<std::set<std::string>> PlanReader::read_names(const JsonNode& node) {
  std::set<std::string> names;
  read_each(one_or_many(node),
            [&](const JsonNode& item) { names.insert(scalar(item, "the name of an input")); });
  return {names, node.span};
}

}  // namespace

PlanFile read_plan_file(Problems& problems, std::time_t now) {
  return PlanReader(problems, now).read(parse_json(problems.source()));
}

}  // namespace strop::cli
