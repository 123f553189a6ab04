#include "core/codegen/gpu/intrinsics.h"

#include <optional>

#include "core/codegen/gpu/alignment.h"
#include "core/codegen/gpu/indices.h"
#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

using Kind = Intrinsic::Kind;
using Address = Intrinsic::Address;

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

/// A helper that moves a whole vector if it is aligned, and otherwise its elements.
std::string checked_move(const Scope& scope, std::string_view helper, const Intrinsic& vector) {
  std::vector arguments{pointer(scope, vector.addresses[0]), pointer(scope, vector.addresses[1])};
  if (const std::optional<Code> test = test_alignment(scope, vector)) arguments.push_back(*test);
  return call(instance(scope, helper, vector.number), arguments);
}

std::string move(const Scope& scope, const Intrinsic& vector) {
  const Address& to = vector.addresses[0];
  const Address& from = vector.addresses[1];
  if (vector.number == 1) {
    return fmt::format("{} = {};", element(scope, to).text, element(scope, from).text);
  }
  const std::string_view pattern = scope.library.dialect().unaligned_copy;
  if (pattern.empty()) return checked_move(scope, "copy_vector", vector);
  return fmt::format(fmt::runtime(pattern), vector.number, pointer(scope, to).text,
                     pointer(scope, from).text);
}

Lines copy(const Scope& scope, const Intrinsic& whole) {
  Intrinsic vector{whole.kind, whole.addresses, vector_length(scope, whole)};
  Lines lines;
  for (int64_t done = 0; done < whole.number; done += vector.number) {
    lines.push_back(move(scope, vector));
    for (Address& address : vector.addresses) address.offset = address.offset + vector.number;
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
    case Kind::Copy: return copy(scope, intrinsic);
    case Kind::AsyncCopy: return {checked_move(scope, "copy_async", intrinsic)};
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
