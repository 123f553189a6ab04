#include "core/frontend/ops.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"

namespace strop::cli {
namespace {

std::string with_default(const OpParameter& parameter) {
  return parameter.name + (parameter.default_value.empty() ? "" : "=") + parameter.default_value;
}

std::vector<Json::Member> op_members(const LibraryOp& op, const Program& program) {
  std::vector<Json> parameters;
  for (const OpParameter& parameter : op.parameters) {
    parameters.push_back(Json::object({{"name", parameter.name},
                                       {"default", parameter.default_value},
                                       {"values", parameter.values},
                                       {"summary", parameter.summary}}));
  }
  std::vector<Json::Member> members = signature_members(program);
  members.emplace_back("summary", op.summary);
  members.emplace_back("parameters", parameters);
  return members;
}

void list_ops(bool json) {
  std::vector<Json> items;
  for (const LibraryOp& op : library_ops()) {
    const Program program = op_program(op.name);
    if (json) {
      items.push_back(Json::object(op_members(op, program)));
      continue;
    }
    std::vector<std::string> defaults(op.parameters.size());
    std::ranges::transform(op.parameters, defaults.begin(), with_default);
    fmt::print("{}\n    {}\n    {}\n", signature_text(program), op.summary, join(defaults));
  }
  if (json) print_json(items);
}

/// The text is a kernel file, so its parameters are described in comments.
void print_op(const CommonOptions& common) {
  const Program program = op_program(common.kernel, common.defines);
  const std::string source = find_op(common.kernel, common.defines).value().text;
  const std::vector<LibraryOp> ops = library_ops();
  const LibraryOp& op = *std::ranges::find(ops, common.kernel, &LibraryOp::name);
  if (common.json) {
    std::vector<Json::Member> members = op_members(op, program);
    members.emplace_back("source", source);
    print_json(Json::object(members));
    return;
  }
  fmt::print("{}\n# Its parameters, with their defaults:\n", source);
  for (const OpParameter& parameter : op.parameters) {
    fmt::print("#   {:20} {} ({})\n", with_default(parameter), parameter.summary, parameter.values);
  }
}

}  // namespace

int ops_command(const CommonOptions& common) {
  if (!common.kernel.empty()) {
    print_op(common);
  } else if (common.defines.empty()) {
    list_ops(common.json);
  } else {
    throw InputError("--define sets a parameter of one op: name it, as in `strop ops NAME`");
  }
  return kExitDone;
}

}  // namespace strop::cli
