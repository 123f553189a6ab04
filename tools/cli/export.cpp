#include <fmt/core.h>

#include <filesystem>

#include "core/compile/c_api.h"
#include "core/support/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/library_plan.h"
#include "tools/cli/output.h"
#include "tools/cli/records.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

std::string function_name(const LibraryKernel& kernel, const ExportOptions& options) {
  return LibraryNames{options.name}.function(kernel);
}

Json kernel_json(const LibraryKernel& kernel, const ExportOptions& options) {
  std::vector<Json> variants;
  variants.reserve(kernel.variants.size());
  for (const TunedVariant& variant : kernel.variants) {
    variants.push_back(Json::object(
        {{"sizes", variant.sizes}, {"threads", variant.threads}, {"seconds", variant.seconds}}));
  }
  return Json::object({{"name", kernel.program.name},
                       {"function", function_name(kernel, options)},
                       {"variants", variants}});
}

Json library_json(const LibraryPlan& plan, const ExportOptions& options) {
  std::vector<Json> kernels;
  kernels.reserve(plan.kernels.size());
  for (const LibraryKernel& kernel : plan.kernels) kernels.push_back(kernel_json(kernel, options));
  return Json::object({{"name", options.name},
                       {"directory", options.directory},
                       {"target", plan.target.name()},
                       {"kernels", kernels}});
}

std::string targets_text(const LibraryPlan& plan) {
  std::vector<std::string> names;
  for (const LibraryKernel& kernel : plan.kernels) {
    const std::string name = Target{.isa = plan.target.isa, .gpu = kernel.gpu}.name();
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return join(names);
}

void print_summary(const LibraryPlan& plan, const ExportOptions& options) {
  constexpr auto kRight = Table::Align::Right;
  Table table({{"FUNCTION"}, {"TUNED SIZES"}, {"THREADS", kRight}, {"TIME", kRight}});
  for (const LibraryKernel& kernel : plan.kernels) {
    if (kernel.variants.empty()) table.add_row({function_name(kernel, options), "none", "-", "-"});
    for (const TunedVariant& variant : kernel.variants) {
      table.add_row(
          {function_name(kernel, options), format_sizes(variant.sizes, size_names(kernel.program)),
           kernel.gpu ? "-" : std::to_string(variant.threads), format_seconds(variant.seconds)});
    }
  }
  const std::filesystem::path root = options.directory;
  fmt::print(
      "{0}\nWrote the library for {1}; other sizes work too. To use it:\n"
      "  cc app.c -I{2} {3}/lib{4}.a -lm\n",
      table.to_string(), targets_text(plan), (root / "include").string(), (root / "lib").string(),
      options.name);
}

}  // namespace

int export_command(const CommonOptions& common, const ExportOptions& options) {
  const LibraryPlan plan = plan_library(open_database(common), common);
  export_library(plan.kernels, plan.target, options.directory, options.name);
  if (common.json) {
    print_json(library_json(plan, options));
  } else {
    print_summary(plan, options);
  }
  return kExitDone;
}

}  // namespace strop::cli
