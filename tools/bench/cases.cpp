#include "tools/bench/cases.h"

#include <regex.h>

#include <memory>

#include "core/support/error.h"

namespace strop::bench {
namespace {

std::vector<Case> all_cases() {
  using enum Operation;
  constexpr bool kShort = true;
  return {
      {"Large matmul", Matmul, 512, 512, 512},
      {"Large matmul", Matmul, 1024, 1024, 1024, kShort},
      {"Large matmul", Matmul, 2048, 2048, 2048},
      {"Model matmul", Matmul, 128, 768, 768},
      {"Model matmul", Matmul, 128, 3072, 768, kShort},
      {"Model matmul", Matmul, 128, 768, 3072},
      {"Model matmul", MatmulTransposed, 128, 768, 768},
      {"Model matmul", MatmulTransposed, 128, 3072, 768},
      {"Model matmul", MatmulTransposed, 128, 768, 3072},
      {"Small, skinny, odd", Matmul, 32, 32, 32},
      {"Small, skinny, odd", Matmul, 64, 64, 64},
      {"Small, skinny, odd", Matmul, 128, 128, 128},
      {"Small, skinny, odd", Matmul, 1, 4096, 4096},
      {"Small, skinny, odd", Matmul, 8, 4096, 1024, kShort},
      {"Small, skinny, odd", Matmul, 16384, 64, 64},
      {"Small, skinny, odd", Matmul, 509, 251, 1021, kShort},
      {"Layernorm", Layernorm, 128, 768},
      {"Layernorm", Layernorm, 4096, 768, 0, kShort},
      {"Layernorm", Layernorm, 512, 4096},
      {"Layernorm", Layernorm, 16384, 64},
      {"Softmax", Softmax, 1536, 128, 0, kShort},
      {"Softmax", Softmax, 64, 32000},
      {"Elementwise", Exp, 1 << 20},
      {"Elementwise", Tanh, 1 << 20},
  };
}

}  // namespace

std::string Case::kernel() const {
  switch (operation) {
    case Operation::Matmul: return "matmul";
    case Operation::MatmulTransposed: return "matmul_transposed";
    case Operation::Layernorm: return "layernorm";
    case Operation::Softmax: return "softmax";
    case Operation::Exp: return "exp";
    case Operation::Tanh: return "tanh";
  }
  throw InternalError("unknown operation");
}

Sizes Case::sizes() const {
  if (is_matmul()) return {{"M", rows}, {"N", columns}, {"K", depth}};
  if (is_elementwise()) return {{"N", rows}};
  return {{"R", rows}, {"C", columns}};
}

std::string Case::name() const {
  if (is_elementwise()) return fmt::format("{} {}", kernel(), rows);
  return fmt::format("{} {}x{}{}", kernel(), rows, columns,
                     is_matmul() ? fmt::format("x{}", depth) : "");
}

std::vector<Case> select_cases(const std::string& filter, bool short_suite) {
  regex_t storage;
  if (regcomp(&storage, filter.c_str(), REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
    throw InputError("the filter `{}` is not a regular expression", filter);
  }
  const std::unique_ptr<regex_t, void (*)(regex_t*)> pattern(&storage, regfree);
  std::vector<Case> cases = all_cases();
  std::erase_if(cases, [&](const Case& item) {
    return (short_suite && !item.in_short_suite) ||
           regexec(pattern.get(), (item.group + "/" + item.name()).c_str(), 0, nullptr, 0) != 0;
  });
  if (cases.empty()) throw InputError("no case matches the filter `{}`", filter);
  return cases;
}

}  // namespace strop::bench
