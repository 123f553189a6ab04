#include "core/frontend/ops.h"

#include <fmt/core.h>

#include "core/frontend/notation.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"

namespace strop::cli {

int ops_command(const CommonOptions& common) {
  std::vector<Json> ops;
  for (const std::string& name : op_names()) {
    const Program program = parse_notation(find_op(name).value()).at(0);
    if (common.json) {
      ops.push_back(signature_json(program));
    } else {
      fmt::print("{}\n", signature_text(program));
    }
  }
  if (common.json) print_json(ops);
  return kExitDone;
}

}  // namespace strop::cli
