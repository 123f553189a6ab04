// What the sketches for processors and for GPUs both ask of, and do to, the graph of stages.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "search/space/contraction.h"
#include "search/space/draft.h"

namespace strop {

std::vector<const Stage*> stages_of(const Program& program);

bool is_costly(const Expr& value);

/// Whether some of its loops may have to run in order.
bool is_ordered(const Stage& stage);

/// A pooling window would leave most lanes empty, so the results take the lanes instead.
bool folds_short_rows(const Draft& draft, const Stage& stage);

/// Register tiles are sized for one accumulator, and a step of one instruction.
std::optional<Contraction> as_tiled(const Program& program, const Stage& stage);

/// The reductions that `stage` alone reads, element for element, if `stage` is a map.
std::vector<const Stage*> reductions_under(const Program& program, const Stage& stage);

/// The first of those that is tiled, or null.
const Stage* contraction_under(const Program& program, const Stage& stage);

/// Applies a rule that may write one step, which changes the stage graph, to each stage in turn.
void rewrite_graph(Draft& draft, const std::function<void(Draft&, const Stage&)>& rule);

/// Inlines the temporary maps that are plain copies, and the others of which `pays` says so.
void inline_stages(Draft& draft, bool (*pays)(Draft&, const Stage&));

}  // namespace strop
