#pragma once

#include <vector>

#include "core/builder/evaluate.h"

namespace strop::builder {

/// The accumulators of a slot that is a Fold. It becomes a stage of its own where that is sure to
/// do the same, and else loops in the prelude.
std::vector<Expr> evaluate_fold(SlotId slot, const Site& site, Prelude& prelude,
                                Assembly& assembly);

/// Adds the stage that has the fold's accumulators at each point of `axes`.
/// Before: the site is just inside those axes. `add_results` is called once the inputs are read.
void add_fold_stage(const Fold& fold, std::vector<Axis> axes, const Site& site, Assembly& assembly,
                    const std::function<std::vector<TensorId>()>& add_results);

/// Adds a stage in which each result's element is its value, once the prelude has run.
void add_elementwise_stage(std::vector<Axis> axes, const Prelude& prelude,
                           const std::vector<Expr>& values, const std::vector<TensorId>& results,
                           Assembly& assembly);

}  // namespace strop::builder
