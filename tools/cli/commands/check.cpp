#include <fmt/core.h>

#include <algorithm>

#include "core/ir/program.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/workload.h"
#include "tools/cli/input/sizes.h"

namespace strop::cli {
namespace {

/// Gives each program the sizes that it has. A size that none has is an error.
void apply_sizes(std::vector<Program>& programs, const Sizes& sizes) {
  Sizes unused = sizes;
  for (Program& program : programs) {
    Sizes own;
    for (const std::string& name : size_names(program)) {
      if (const auto size = sizes.find(name); size != sizes.end()) own.insert(*size);
      unused.erase(name);
    }
    program = specialize(program, own);
  }
  require_known_sizes(programs.at(0), unused);
}

}  // namespace

int check_command(const CommonOptions& common) {
  std::vector<Program> programs = load_programs(load_source(common), common);
  apply_sizes(programs, single_shape(common.sizes));

  if (common.json) {
    std::vector<Json> kernels;
    for (const Program& program : programs) {
      kernels.push_back(Json::object(signature_members(program)));
    }
    print_json(Json::object({{"kernels", kernels}}));
  } else {
    for (const Program& program : programs) fmt::print("{}\n", signature_text(program));
  }
  return kExitDone;
}

}  // namespace strop::cli
