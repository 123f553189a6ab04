// People merge and edit manifests, so each value is checked, and blamed on its place.

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <span>
#include <vector>

#include "core/export/c_api.h"
#include "core/export/manifest.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "core/support/files.h"
#include "core/support/located_json.h"
#include "core/support/spelling.h"

namespace strop {
namespace {

using Kind = JsonNode::Kind;

const JsonNode* find_member(const JsonNode& object, std::string_view key) {
  const auto found = std::ranges::find(object.items, key, &JsonNode::key);
  return found == object.items.end() ? nullptr : &*found;
}

class ManifestReader {
 public:
  explicit ManifestReader(const Source& source) : source_(source) {}

  Manifest read(const JsonNode& root) const {
    const JsonNode* format = find_member(root, kManifestFormatKey);
    if (format == nullptr) throw InputError("{} is not the manifest of an export", source_.name);
    if (whole_number(*format, 1) > kManifestFormat) {
      fail(*format, "a newer Strop wrote this manifest: upgrade to read it");
    }
    check_keys(root, {kManifestFormatKey, "name", "target", "made_by", "sha256", "kernels"});
    Manifest manifest{
        .library = {.name = text(member(root, "name")), .isa = processor(member(root, "target"))}};
    blaming(member(root, "name"), [&] { check_names({}, {manifest.library.name}); });
    if (const JsonNode* made_by = find_member(root, "made_by")) manifest.made_by = text(*made_by);
    for (const JsonNode& file : optional_items(root, "sha256", Kind::Object)) {
      manifest.files[file.key] = text(file);
    }
    for (const JsonNode& kernel : items(member(root, "kernels"), Kind::List)) {
      manifest.library.kernels.push_back(read_kernel(kernel, manifest.library.isa));
    }
    return manifest;
  }

 private:
  [[noreturn]] void fail(const JsonNode& node, std::string_view cause) const {
    throw SourceError(source_, node.span, cause);
  }

  /// Gives the node's place to an InputError.
  template <typename Action>
  std::invoke_result_t<Action> blaming(const JsonNode& node, const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(node, error.what());
    }
  }

  std::span<const JsonNode> items(const JsonNode& node, Kind kind) const {
    if (node.kind != kind)
      fail(node, kind == Kind::List ? "expected a list" : "expected an object");
    return node.items;
  }

  std::span<const JsonNode> optional_items(const JsonNode& object, std::string_view key,
                                           Kind kind) const {
    const JsonNode* found = find_member(object, key);
    return found == nullptr ? std::span<const JsonNode>() : items(*found, kind);
  }

  void check_keys(const JsonNode& object, const std::vector<std::string>& keys) const {
    for (const JsonNode& each : items(object, Kind::Object)) {
      if (std::ranges::count(keys, each.key) > 0) continue;
      throw SourceError(source_, each.key_span,
                        fmt::format("unknown key `{}`; {}", each.key, suggest(each.key, keys)));
    }
  }

  const JsonNode& member(const JsonNode& object, std::string_view key) const {
    const JsonNode* found = find_member(object, key);
    if (found == nullptr) fail(object, fmt::format("the key `{}` is missing", key));
    return *found;
  }

  const std::string& text(const JsonNode& node) const {
    if (node.kind != Kind::String) fail(node, "expected a string");
    return node.text;
  }

  template <typename Number>
  static std::optional<Number> number(const JsonNode& node) {
    Number value = 0;
    const std::string_view typed = node.text;
    const auto [end, error] = std::from_chars(typed.begin(), typed.end(), value);
    if (node.kind != Kind::Number || error != std::errc() || end != typed.end())
      return std::nullopt;
    return value;
  }

  int64_t whole_number(const JsonNode& node, int64_t least, int64_t most = INT64_MAX) const {
    const std::optional<int64_t> value = number<int64_t>(node);
    if (value && *value >= least && *value <= most) return *value;
    fail(node, most == INT64_MAX
                   ? fmt::format("expected a whole number, {} or more", least)
                   : fmt::format("expected a whole number from {} to {}", least, most));
  }

  int threads(const JsonNode& variant) const {
    const JsonNode* count = find_member(variant, "threads");
    return count == nullptr ? 1 : static_cast<int>(whole_number(*count, 1, STROP_MOST_THREADS));
  }

  Target target(const JsonNode& node) const {
    const std::string& name = text(node);
    const Target parsed = blaming(node, [&] { return parse_target(name, 1); });
    if (parsed.name() != name) {
      fail(node, fmt::format("a manifest names its target in full, as `{}`", parsed.name()));
    }
    return parsed;
  }

  Isa processor(const JsonNode& node) const {
    const Target parsed = target(node);
    if (parsed.gpu) fail(node, "expected a processor, as `cpu:avx2`");
    return parsed.isa;
  }

  Isa processor_like(const JsonNode& node, const Isa& library) const {
    const Isa isa = processor(node);
    if (isa.triple != library.triple) {
      fail(node, fmt::format("a library for `{}` cannot hold code of another architecture",
                             Target{library}.name()));
    }
    return isa;
  }

  void read_property(const JsonNode& node, bool& value) const {
    if (node.kind != Kind::Boolean) fail(node, "expected `true` or `false`");
    value = node.text == "true";
  }
  void read_property(const JsonNode& node, int64_t& value) const { value = whole_number(node, 1); }
  void read_property(const JsonNode& node, int& value) const {
    value = static_cast<int>(whole_number(node, 1, INT32_MAX));
  }
  void read_property(const JsonNode& node, std::array<int64_t, 3>& values) const {
    if (items(node, Kind::List).size() != values.size()) fail(node, "expected three numbers");
    for (size_t i = 0; i < values.size(); ++i) read_property(node.items[i], values[i]);
  }

  void read_gpu(const JsonNode& node, Gpu& gpu) const {
    std::vector<std::string> keys;
    visit_gpu_properties(gpu, [&](const char* key, auto& field) {
      keys.emplace_back(key);
      if (const JsonNode* value = find_member(node, key)) read_property(*value, field);
    });
    check_keys(node, keys);
  }

  /// Some of the program's sizes, with values that it takes.
  Sizes sizes(const JsonNode& node, const Program& program) const {
    Sizes values;
    for (const JsonNode& size : items(node, Kind::Object)) values[size.key] = whole_number(size, 0);
    blaming(node, [&] { specialize(program, values); });
    return values;
  }

  Sizes whole_shape(const JsonNode& node, const Program& program) const {
    const Sizes values = sizes(node, program);
    blaming(node, [&] { size_values(program, values); });
    return values;
  }

  /// The schedule's lines, each at the line and column that it has in the manifest.
  Source in_place(const JsonNode& schedule) const {
    const std::string_view all = source_.text;
    Source placed{.name = source_.name};
    size_t done = 0;
    for (const JsonNode& line : schedule.items) {
      const std::string_view before = all.substr(0, line.span.begin + 1);
      const auto breaks = std::ranges::count(before.substr(done), '\n');
      placed.text += std::string(done == 0 ? breaks : std::max<ptrdiff_t>(breaks, 1), '\n');
      placed.text += std::string(before.size() - (before.rfind('\n') + 1), ' ') + line.text;
      done = before.size();
    }
    return placed;
  }

  Steps steps(const JsonNode& schedule, const Program& program) const {
    Source plain;
    for (const JsonNode& line : items(schedule, Kind::List)) plain.text += text(line) + '\n';
    try {
      return parse_schedule(plain, program);
    } catch (const SourceError&) {
      return parse_schedule(in_place(schedule), program);  // It fails again, at the right place.
    }
  }

  TunedVariant read_variant(const JsonNode& node, const Program& program) const {
    check_keys(node, {"sizes", "threads", "seconds", "device", "schedule"});
    TunedVariant variant{.sizes = whole_shape(member(node, "sizes"), program),
                         .threads = threads(node)};
    variant.steps = steps(member(node, "schedule"), specialize(program, variant.sizes));
    if (const JsonNode* device = find_member(node, "device")) variant.device = text(*device);
    if (const JsonNode* seconds = find_member(node, "seconds")) {
      variant.seconds = number<double>(*seconds).value_or(-1);
      if (variant.seconds < 0) fail(*seconds, "expected a time in seconds, 0 or more");
    }
    return variant;
  }

  OpenVariant read_open_variant(const JsonNode& node, const Program& program) const {
    check_keys(node, {"sizes", "tuned", "threads", "schedule"});
    OpenVariant variant{.sizes = sizes(member(node, "sizes"), program), .threads = threads(node)};
    variant.steps = steps(member(node, "schedule"), specialize(program, variant.sizes));
    if (!optional_items(node, "tuned", Kind::Object).empty()) {
      variant.tuned = whole_shape(member(node, "tuned"), program);
    }
    return variant;
  }

  /// `code` is a kernel, or one of its `other_cpus`.
  void read_schedules(const JsonNode& node, const Program& program, auto& code) const {
    for (const JsonNode& variant : optional_items(node, "variants", Kind::List)) {
      code.variants.push_back(read_variant(variant, program));
    }
    for (const JsonNode& variant : optional_items(node, "open_variants", Kind::List)) {
      code.open_variants.push_back(read_open_variant(variant, program));
    }
    code.fallback = steps(member(node, "fallback"), program);
  }

  Program read_program(const JsonNode& kernel) const {
    const JsonNode& node = member(kernel, "program");
    const std::string& serialized = text(node);
    Program program = blaming(node, [&] { return deserialize_program(serialized); });
    program.name = text(member(kernel, "name"));
    std::set<std::string> constants;
    for (const JsonNode& name : optional_items(kernel, "constants", Kind::List)) {
      constants.insert(text(name));
      program = blaming(name, [&] { return with_constant_inputs(program, constants); });
    }
    return program;
  }

  LibraryKernel read_kernel(const JsonNode& node, const Isa& library) const {
    // `function`, `parameters`, `sizes` and `listing` follow from the rest, and are for readers.
    check_keys(node, {"name", "function", "parameters", "sizes", "listing", "constants", "target",
                      "gpu", "variants", "open_variants", "fallback", "other_cpus", "program"});
    LibraryKernel kernel{.program = read_program(node)};
    if (const JsonNode* name = find_member(node, "target")) {
      kernel.gpu = target(*name).gpu;
      if (!kernel.gpu) kernel.isa = processor_like(*name, library);
    }
    if (const JsonNode* properties = find_member(node, "gpu")) {
      if (!kernel.gpu) fail(*properties, "this kernel's target is not a GPU");
      read_gpu(*properties, *kernel.gpu);
    }
    read_schedules(node, kernel.program, kernel);
    for (const JsonNode& other : optional_items(node, "other_cpus", Kind::List)) {
      if (kernel.gpu) fail(other, "this kernel's target is a GPU");
      check_keys(other, {"target", "variants", "open_variants", "fallback"});
      CpuCode code{.isa = processor_like(member(other, "target"), library)};
      read_schedules(other, kernel.program, code);
      kernel.other_cpus.push_back(std::move(code));
    }
    return kernel;
  }

  const Source& source_;
};

}  // namespace

Manifest read_manifest(const std::string& path) {
  // Constant tensors can make a manifest larger than any source.
  constexpr size_t kMostBytes = size_t{1} << 30;
  const std::string bytes = read_file(path, kMostBytes);
  if (bytes.find(kManifestFormatKey) == std::string::npos) {
    throw InputError("{} is not the manifest of an export", path);
  }
  const Source source = make_source(path, bytes);
  return ManifestReader(source).read(parse_json(source));
}

}  // namespace strop
