// The steps that put something at a loop. Whether the place is legal depends on the whole
// schedule, so `check_legality` has the last word.

#include <algorithm>

#include "core/schedule/apply.h"
#include "core/support/text.h"

namespace strop {
namespace {

/// The tensor of that name among those that the stage's value reads, and `also`.
TensorId find_read(const StageEditor& editor, const std::string& name,
                   std::vector<TensorId> also = {}) {
  if (editor.stage().effect) {
    throw InputError("`{}` is made of statements, whose reads are not packed, shared or prefetched",
                     editor.name());
  }
  for (const Expr& read : loads(editor.stage().values)) also.push_back(read->tensor);
  std::vector<std::string> names;
  for (const TensorId tensor : also) {
    const std::string& other = editor.program().tensor(tensor).name;
    if (other == name) return tensor;
    if (std::ranges::count(names, other) == 0) names.push_back(other);
  }
  for (const TensorId tensor : whole_reads(editor.stage())) {
    if (editor.program().tensor(tensor).name == name) {
      throw InputError("`{}` reads `{}` at positions that depend on data", editor.name(), name);
    }
  }
  throw InputError("`{}` does not read `{}`: the choices are {}", editor.name(), name,
                   quoted_list(names));
}

void require_uncopied(const StageEditor& editor, TensorId tensor) {
  const std::string& name = editor.program().tensor(tensor).name;
  for (const auto& [earlier, step] : editor.nest().packs) {
    if (earlier.tensor == tensor) throw InputError("`{}` is already packed", name);
  }
  for (const auto& [earlier, step] : editor.nest().layouts) {
    if (earlier == tensor) throw InputError("`{}` is already laid out", name);
  }
}

}  // namespace

void apply(const ComputeAt& compute, const StageEditor& editor) {
  const StageEditor host(editor.schedule(), compute.consumer, editor.step());
  if (&host.stage() <= &editor.stage()) {
    throw InputError("`{}` does not come after `{}`, so it cannot need it", host.name(),
                     editor.name());
  }
  if (editor.stage().effect) {
    throw InputError("`{}` is made of statements, so it runs once, whole", editor.name());
  }
  if (editor.nest().level) throw InputError("`{}` is already placed", editor.name());
  editor.nest().level = editor.directive(Level{host.id(), host.loop_var(compute.loop)});
}

void apply(const AccumulateAt& accumulate, const StageEditor& editor) {
  if (!editor.stage().reduction) throw InputError("`{}` is not a reduction", editor.name());
  if (editor.nest().accumulator) {
    throw InputError("the accumulator of `{}` is already placed", editor.name());
  }
  editor.nest().accumulator = editor.directive(editor.loop_var(accumulate.loop));
}

void apply(const Pack& pack, const StageEditor& editor) {
  const TensorId tensor = find_read(editor, pack.tensor);
  require_uncopied(editor, tensor);
  editor.nest().packs.push_back(editor.directive(Packing{tensor, editor.loop_var(pack.loop)}));
}

void apply(const Layout& layout, const StageEditor& editor) {
  const TensorId tensor = find_read(editor, layout.tensor);
  if (editor.program().producer(tensor) != nullptr) {
    throw InputError("`{}` is computed, and only an input is laid out: use `pack`", layout.tensor);
  }
  require_uncopied(editor, tensor);
  editor.nest().layouts.push_back(editor.directive(tensor));
}

void apply(const Share& share, const StageEditor& editor) {
  constexpr int64_t kMostPad = 64;
  constexpr int64_t kMostBuffers = 8;
  const TensorId tensor = find_read(editor, share.tensor);
  const size_t rank = editor.program().tensor(tensor).shape.size();
  if (rank < (share.transposed ? 2 : 1)) {
    throw InputError("`{}` has too few dimensions to be {}", share.tensor,
                     rank == 0 ? "shared" : "transposed");
  }
  if (share.pad < 0 || share.pad > kMostPad) throw InputError("a pad is from 0 to {}", kMostPad);
  if (share.buffers < 0 || share.buffers > kMostBuffers) {
    throw InputError("a tensor has from 1 to {} buffers", kMostBuffers);
  }
  const Sharing sharing{tensor, editor.loop_var(share.loop), share.pad,
                        std::max<int64_t>(share.buffers, 1), share.transposed};
  for (const auto& [earlier, step] : editor.nest().shares) {
    if (earlier.tensor == tensor) throw InputError("`{}` is already shared", share.tensor);
    if (earlier.loop == sharing.loop && earlier.buffers != sharing.buffers) {
      throw InputError("all that is shared at `{}` needs the same number of buffers", share.loop);
    }
  }
  editor.nest().shares.push_back(editor.directive(sharing));
}

void apply(const PrefetchAt& prefetch, const StageEditor& editor) {
  check_factor(prefetch.distance, 0);
  editor.nest().prefetches.push_back(editor.directive(
      Prefetching{find_read(editor, prefetch.tensor, {editor.id()}), editor.loop_var(prefetch.loop),
                  editor.loop_var(prefetch.ahead), prefetch.distance}));
}

}  // namespace strop
