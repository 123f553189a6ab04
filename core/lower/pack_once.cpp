#include "core/lower/pack_once.h"

#include <algorithm>

#include "core/ir/constant_inputs.h"
#include "core/ir/stmt_uses.h"

namespace strop {
namespace {

/// Whether the layout is known as soon as the constant inputs are.
bool is_constant(const PackedRead& layout, const Program& program) {
  return is_constant_input(program, layout.original->tensor) &&
         std::ranges::all_of(program.sizes, [&](Var size) {
           return shapes_constant_input(program, size) || !uses(layout.fill, size);
         });
}

}  // namespace

Stmt provide_layout(const PackedRead& layout, Stmt body, const Program& program,
                    Function& function) {
  const TensorId buffer = layout.replacement->tensor;
  if (!is_constant(layout, program)) return make_stmt(Allocate{buffer, block({layout.fill, body})});
  function.packed.push_back(buffer);
  function.packing = function.packing ? block({function.packing, layout.fill}) : layout.fill;
  return body;
}

void copy_constant_inputs(const std::vector<Stmt>& readers, const Program& program,
                          Function& function) {
  if (!function.packing) function.packing = block({});
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    if (!program.parameters[i].constant) continue;
    const TensorId copy = function.parameters[i];
    if (std::ranges::none_of(readers, [&](const Stmt& stmt) { return reads(stmt, copy); }))
      continue;
    // The buffer that the statements name becomes the copy, and the caller's gets a new id.
    function.parameters[i] = function.add_buffer(function.buffer(copy));
    function.buffers[static_cast<size_t>(copy)].name += ".copy";
    function.packed.push_back(copy);
    function.packing =
        block({copy_buffer(copy, function.parameters[i], function), function.packing});
  }
}

}  // namespace strop
