#include "core/export/export.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "core/compile/version.h"
#include "core/export/c_api.h"
#include "core/support/plural.h"
#include "core/support/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/library_plan.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "tools/cli/input/sizes.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

constexpr const char* kDefaultName = "kernels";

/// A tuned variant, and what it was tuned for.
struct Tuned {
  std::string target;
  TunedVariant variant;
};

std::vector<Tuned> tuned_variants(const LibraryKernel& kernel, const Library& library) {
  std::vector<Tuned> all;
  for (const CpuCode& code : cpu_codes(kernel, library)) {
    for (const TunedVariant& variant : code.variants) {
      all.push_back({Target{.isa = code.isa, .gpu = kernel.gpu}.name(), variant});
    }
  }
  return all;
}

Json kernel_json(const LibraryKernel& kernel, const Library& library) {
  std::vector<Json> variants;
  for (const auto& [target, variant] : tuned_variants(kernel, library)) {
    variants.push_back(Json::object({{"sizes", variant.sizes},
                                     {"target", target},
                                     {"threads", variant.threads},
                                     {"seconds", variant.seconds}}));
  }
  return Json::object({{"name", kernel.program.name},
                       {"function", LibraryNames{library.name}.function(kernel)},
                       {"variants", variants}});
}

Json checks_json(const Verification& checks) {
  std::vector<Json> unchecked;
  unchecked.reserve(checks.unchecked.size());
  for (const auto& [call, reason] : checks.unchecked) {
    unchecked.push_back(Json::object({{"call", call}, {"reason", reason}}));
  }
  return Json::object({{"right", checks.right}, {"unchecked", unchecked}});
}

Json library_json(const Library& library, const std::string& directory, const ExportReport& report,
                  std::optional<bool> reproduced) {
  std::vector<Json> kernels;
  kernels.reserve(library.kernels.size());
  for (const LibraryKernel& kernel : library.kernels)
    kernels.push_back(kernel_json(kernel, library));
  const std::vector<std::string> targets = target_names(library);
  return Json::object({{"name", library.name},
                       {"directory", directory},
                       {"target", targets.front()},
                       {"targets", targets},
                       {"kernels", kernels},
                       {"checks", checks_json(report.checks)},
                       {"reproduced", reproduced}});
}

void print_variants(const Library& library) {
  constexpr auto kRight = Table::Align::Right;
  Table table({{"FUNCTION"}, {"TUNED SIZES"}, {"TARGET"}, {"THREADS", kRight}, {"TIME", kRight}});
  for (const LibraryKernel& kernel : library.kernels) {
    const std::string function = LibraryNames{library.name}.function(kernel);
    const std::vector<Tuned> all = tuned_variants(kernel, library);
    if (all.empty()) table.add_row({function, "none", "-", "-", "-"});
    for (const auto& [target, variant] : all) {
      table.add_row({function, format_sizes(variant.sizes, size_names(kernel.program)), target,
                     kernel.gpu ? "-" : std::to_string(variant.threads),
                     variant.seconds > 0 ? format_seconds(variant.seconds) : "-"});
    }
  }
  fmt::print("{}\n", table.to_string());
}

void print_checks(const Verification& checks) {
  if (checks.right > 0) {
    fmt::print("Checked {} against the reference.\n", format_count(checks.right, "call"));
  }
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [call, reason] : checks.unchecked) by_reason[reason].push_back(call);
  for (const auto& [reason, calls] : by_reason) {
    const std::string others =
        calls.size() > 1 ? fmt::format(" and {} more", calls.size() - 1) : "";
    fmt::print("Did not check {}{}: {}.\n", calls.front(), others, reason);
  }
}

void print_usage(const Library& library, const std::filesystem::path& directory) {
  const std::string archive = (directory / "lib" / fmt::format("lib{}.a", library.name)).string();
  fmt::print(
      "Wrote the library for {}; other sizes work too. To use it, and to test it:\n"
      "  cc app.c -I{} {} -lm\n"
      "  cc -O2 {} {} -lm && ./a.out\n",
      join(target_names(library)), (directory / "include").string(), archive,
      (directory / "test" / (library.name + "_test.c")).string(), archive);
}

/// Whether the files are those that the manifest records. A note says why they might not be.
bool reproduces(const Manifest& manifest, const FileDigests& files) {
  std::vector<std::string> changed;
  for (const auto& [path, sum] : files) {
    const auto recorded = manifest.files.find(path);
    if (recorded == manifest.files.end() || recorded->second != sum) changed.push_back(path);
  }
  if (changed.empty()) return true;
  const std::string cause =
      manifest.made_by == strop_version()
          ? "it was edited, or was made with another LLVM, NVRTC or C library"
          : fmt::format("it was made by {}, and this is {}",
                        manifest.made_by.empty() ? "an earlier Strop" : manifest.made_by,
                        strop_version());
  print_note(
      fmt::format("the manifest records other bytes for {}: {}", quoted_list(changed), cause));
  return false;
}

/// It may be named by its directory.
Manifest load_manifest(const std::filesystem::path& path) {
  std::error_code ignored;
  return read_manifest(is_directory(path, ignored) ? path / "manifest.json" : path);
}

}  // namespace

int export_command(const CommonOptions& common, const ExportOptions& options) {
  std::optional<Manifest> manifest;
  if (options.manifest) manifest = load_manifest(*options.manifest);
  Library library = manifest ? manifest->library : plan_library(open_database(common), common);
  library.name = options.name.value_or(manifest ? library.name : kDefaultName);

  const ExportReport report = export_library(library, options.directory, "/proc/self/exe");
  std::optional<bool> reproduced;
  if (manifest && manifest->library.name == library.name) {
    reproduced = reproduces(*manifest, report.files);
  }
  if (common.json) {
    print_json(library_json(library, options.directory, report, reproduced));
    return kExitDone;
  }
  print_variants(library);
  print_checks(report.checks);
  if (reproduced.value_or(false))
    fmt::print("Every file has the bytes that the manifest records.\n");
  print_usage(library, options.directory);
  return kExitDone;
}

}  // namespace strop::cli
