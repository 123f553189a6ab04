#include "core/frontend/ops.h"

#include <algorithm>
#include <array>

namespace strop {

// The build embeds these from `examples`.
std::string_view layernorm_notation();
std::string_view matmul_notation();
std::string_view softmax_notation();

namespace {

struct EmbeddedOp {
  std::string_view name;
  std::string_view (*notation)();
};

constexpr std::array kOps{
    EmbeddedOp{"layernorm", layernorm_notation},
    EmbeddedOp{"matmul", matmul_notation},
    EmbeddedOp{"softmax", softmax_notation},
};

}  // namespace

std::vector<std::string> op_names() {
  std::vector<std::string> names;
  names.reserve(kOps.size());
  for (const EmbeddedOp& op : kOps) names.emplace_back(op.name);
  return names;
}

std::optional<Source> find_op(std::string_view name, const Defines& /*values*/) {
  const auto* op = std::ranges::find(kOps, name, &EmbeddedOp::name);
  if (op == kOps.end()) return std::nullopt;
  return Source{.name = std::string(name), .text = std::string(op->notation())};
}

}  // namespace strop
