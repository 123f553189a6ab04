#include "core/target/program_isa.h"

#include <algorithm>

#include "core/target/extensions.h"

namespace strop {
namespace {

/// Its terms prove nothing: inlining can still turn them into products of narrow numbers.
bool sums_words(const Stage& stage) {
  if (!stage.reduction || plain_operation(stage.reduction->reducer) != Op::Add) return false;
  const Type type = stage.values[0]->type;
  return type.is_integer() && type.bits == 32;
}

}  // namespace

Isa isa_for(const Program& program, Isa isa) {
  if (std::ranges::any_of(program.stages, sums_words)) return isa;
  for (const Extension& each : possible_extensions(isa)) {
    if (each.usual) isa.extensions &= ~each.bit;
  }
  return isa;
}

}  // namespace strop
