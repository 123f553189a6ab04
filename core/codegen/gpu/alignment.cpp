#include "core/codegen/gpu/alignment.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/codegen/gpu/indices.h"

namespace strop::gpu_source {
namespace {

using Address = Intrinsic::Address;
using Kind = Intrinsic::Kind;

constexpr int64_t kWidestMove = 16;  ///< In bytes.

/// The offset less its whole vectors.
Index misalignment(const Index& offset, int64_t length) {
  Index rest = offset.constant() % length;
  for (const auto& [atom, coefficient] : offset.terms()) {
    if (coefficient % length != 0) rest = rest + Index(atom, coefficient);
  }
  return rest;
}

/// A size, or 0, such that the offset is a multiple of `length` whenever that size is.
std::optional<Index> deciding_size(const Scope& scope, const Index& offset, int64_t length) {
  const Index rest = misalignment(offset, length);
  if (rest == 0) return 0;
  for (const Var size : scope.function.sizes) {
    if (misalignment(substitute(rest, {{size, Index(size) * length}}), length) == 0) return size;
  }
  return std::nullopt;
}

/// Lowering aligns those in other memories.
std::vector<Address> device_addresses(const Scope& scope, const Intrinsic& copy) {
  std::vector<Address> addresses = copy.addresses;
  std::erase_if(addresses, [&](const Address& address) {
    return scope.function.buffer(address.buffer).memory != Memory::Device;
  });
  return addresses;
}

Code is_aligned(const Scope& scope, TensorId buffer, const Index& offset, int64_t length) {
  return invoke(fmt::format("{}<{}>", scope.library.helper("is_aligned"), length),
                {{scope.buffers.at(buffer)}, print_index(scope, offset)});
}

std::optional<Code> all_of(const std::vector<Code>& tests) {
  std::optional<Code> all;
  for (auto test = tests.begin(); test != tests.end(); ++test) {
    if (std::ranges::find(tests, test->text, &Code::text) != test) continue;
    all = all ? infix(*all, "&&", *test) : *test;
  }
  return all;
}

void add_uniform_tests(const Scope& scope, const Intrinsic& copy, std::vector<Code>& tests) {
  const int64_t length = vector_length(scope, copy);
  if (length == 1) return;
  for (const auto& [buffer, offset] : device_addresses(scope, copy)) {
    const std::optional<Index> size = deciding_size(scope, offset, length);
    if (!size) continue;
    tests.push_back(is_aligned(scope, buffer, 0, length));
    if (*size == 0) continue;
    tests.push_back(infix(print_index(scope, floor_mod(*size, length)), "==", {"0"}));
  }
}

}  // namespace

int64_t vector_length(const Scope& scope, const Intrinsic& copy) {
  const Type type = scope.function.buffer(copy.addresses[0].buffer).type;
  return std::min(copy.number, kWidestMove / type.bytes());
}

std::optional<Code> test_alignment(const Scope& scope, const For& loop) {
  if (scope.is_aligned || !scope.library.dialect().unaligned_copy.empty()) return std::nullopt;
  std::vector<Code> tests;
  const bool waits = any_nested(loop.body, [&](const Stmt& stmt) {
    const auto* call = as<Intrinsic>(stmt);
    if (call == nullptr) return false;
    if (call->kind == Kind::Copy || call->kind == Kind::AsyncCopy) {
      add_uniform_tests(scope, *call, tests);
    }
    return call->addresses.empty();
  });
  return waits ? std::nullopt : all_of(tests);
}

std::optional<Code> test_alignment(const Scope& scope, const Intrinsic& copy) {
  const int64_t length = vector_length(scope, copy);
  std::vector<Code> tests;
  for (const auto& [buffer, offset] : device_addresses(scope, copy)) {
    if (!scope.is_aligned || !deciding_size(scope, offset, length)) {
      tests.push_back(is_aligned(scope, buffer, misalignment(offset, length), length));
    } else if (!*scope.is_aligned) {
      return Code{"false"};
    }
  }
  return all_of(tests);
}

}  // namespace strop::gpu_source
