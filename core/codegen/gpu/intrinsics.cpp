#include "core/codegen/gpu/intrinsics.h"

#include <algorithm>
#include <optional>

#include "core/codegen/gpu/indices.h"
#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

using Kind = Intrinsic::Kind;
using Address = Intrinsic::Address;

constexpr int64_t kWidestMove = 16;  ///< In bytes.

void require(const Gpu& gpu, Kind kind) {
  const auto expect = [](bool has_it, std::string_view feature) {
    if (!has_it) throw InputError("this device has no {}", feature);
  };
  switch (kind) {
    case Kind::Barrier:
    case Kind::Copy: return;
    case Kind::AsyncCopy:
    case Kind::CommitCopies:
    case Kind::AwaitCopies: return expect(gpu.async_copies, "asynchronous copies");
    case Kind::Shuffle: return expect(gpu.subgroup > 1, "shuffles");
    case Kind::LoadMatrices:
    case Kind::MultiplyMatrices: return expect(gpu.tensor_cores, "tensor cores");
  }
}

Code element(const Scope& scope, const Address& address) {
  return print_element(scope, address.buffer, address.offset);
}

Code pointer(const Scope& scope, const Address& address) {
  return prefix("&", element(scope, address));
}

std::string call(std::string_view function, const std::vector<Code>& arguments) {
  return invoke(function, arguments).text + ";";
}

/// A helper whose template takes a number.
std::string instance(const Scope& scope, std::string_view helper, int64_t number) {
  return fmt::format("{}<{}>", scope.library.helper(helper), number);
}

/// The offset less its whole vectors. What is left is often 0, so that the compiler sees one test
/// of alignment for the whole kernel.
Index misalignment(const Index& offset, int64_t count) {
  Index rest = offset.constant() % count;
  for (const auto& [atom, coefficient] : offset.terms()) {
    if (coefficient % count != 0) rest = rest + Index(atom, coefficient);
  }
  return rest;
}

/// Moves a whole vector if it is aligned, and otherwise its elements.
std::string checked_copy(const Scope& scope, std::string_view helper, const Address& to,
                         const Address& from, int64_t count) {
  std::optional<Code> aligned;
  for (const auto& [buffer, offset] : {to, from}) {
    if (scope.function.buffer(buffer).memory != Memory::Device) continue;
    const Code test =
        invoke(instance(scope, "is_aligned", count),
               {{scope.buffers.at(buffer)}, print_index(scope, misalignment(offset, count))});
    aligned = aligned ? infix(*aligned, "&&", test) : test;
  }
  std::vector<Code> arguments{pointer(scope, to), pointer(scope, from)};
  if (aligned) arguments.push_back(*aligned);
  return call(instance(scope, helper, count), arguments);
}

std::string move(const Scope& scope, const Address& to, const Address& from, int64_t count) {
  if (count == 1)
    return fmt::format("{} = {};", element(scope, to).text, element(scope, from).text);
  const std::string_view pattern = scope.library.dialect().unaligned_copy;
  if (pattern.empty()) return checked_copy(scope, "copy_vector", to, from, count);
  return fmt::format(fmt::runtime(pattern), count, pointer(scope, to).text,
                     pointer(scope, from).text);
}

Lines copy(const Scope& scope, const Address& to, const Address& from, int64_t count) {
  const int64_t step = std::min(count, kWidestMove / scope.function.buffer(to.buffer).type.bytes());
  Lines lines;
  for (int64_t done = 0; done < count; done += step) {
    lines.push_back(
        move(scope, {to.buffer, to.offset + done}, {from.buffer, from.offset + done}, step));
  }
  return lines;
}

std::string shuffle(const Scope& scope, const Address& to, const Address& from, int64_t mask) {
  const std::string_view pattern = scope.library.dialect().shuffle;
  return fmt::format("{} = {};", element(scope, to).text,
                     fmt::format(fmt::runtime(pattern), element(scope, from).text, mask));
}

}  // namespace

Lines print_intrinsic(const Scope& scope, const Intrinsic& intrinsic) {
  Library& library = scope.library;
  const auto& [kind, at, number] = intrinsic;
  require(library.gpu(), kind);
  switch (kind) {
    case Kind::Barrier: return {std::string(library.dialect().barrier)};
    case Kind::Copy: return copy(scope, at[0], at[1], number);
    case Kind::AsyncCopy: return {checked_copy(scope, "copy_async", at[0], at[1], number)};
    case Kind::CommitCopies: return {call(library.helper("commit_copies"), {})};
    case Kind::AwaitCopies: return {call(instance(scope, "await_copies", number), {})};
    case Kind::Shuffle: return {shuffle(scope, at[0], at[1], number)};
    case Kind::LoadMatrices:
      return {
          call(library.helper("load_matrices"), {pointer(scope, at[0]), pointer(scope, at[1]),
                                                 library.literal(Number::boolean(number == 1))})};
    case Kind::MultiplyMatrices:
      return {call(library.helper("multiply_matrices", {scope.function.buffer(at[1].buffer).type}),
                   {pointer(scope, at[0]), pointer(scope, at[1]), pointer(scope, at[2])})};
  }
  throw InternalError("no code for this intrinsic");
}

}  // namespace strop::gpu_source
