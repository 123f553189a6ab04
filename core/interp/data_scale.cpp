#include "core/interp/data_scale.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/interp/rounding.h"
#include "core/ir/short_float.h"

namespace strop {
namespace {

double count_points(const std::vector<Index>& extents) {
  double count = 1;
  for (const Index& extent : extents) {
    count *= static_cast<double>(std::max<int64_t>(extent.as_constant().value_or(1), 1));
  }
  return count;
}

/// How often the innermost statement runs, as far as constants say.
double count_repeats(const Stmt& stmt) {
  double repeats = 1;
  for_each_child(stmt,
                 [&](const Stmt& child) { repeats = std::max(repeats, count_repeats(child)); });
  const auto* loop = as<For>(stmt);
  return loop != nullptr ? repeats * count_points({loop->end - loop->begin}) : repeats;
}

/// How many values go into each element of a result, on average.
double count_terms(const Program& program, const Stage& stage, TensorId result) {
  std::vector<Index> extents;
  for (const Axis& axis : all_axes(stage)) extents.push_back(axis.extent);
  const double repeats = stage.effect ? count_repeats(stage.effect->body) : 1;
  return std::max(1.0,
                  count_points(extents) * repeats / count_points(program.tensor(result).shape));
}

/// A maximum stays exact however many terms it has.
bool may_sum(const Stage& stage) {
  if (!stage.reduction) return stage.effect.has_value();
  return plain_operation(stage.reduction->reducer).value_or(Op::Add) == Op::Add;
}

}  // namespace

DataScale measure_scale(const Program& program) {
  DataScale scale;
  std::map<TensorId, double> terms_of;
  for (const Stage& stage : program.stages) {
    double inherited = 1;
    for (const TensorId read : tensors_read(stage)) inherited = std::max(inherited, terms_of[read]);
    for (size_t i = 0; i < stage.results.size(); ++i) {
      const Type type = program.tensor(stage.results[i]).type;
      const double length = count_terms(program, stage, stage.results[i]);
      const double terms = terms_of[stage.results[i]] = inherited * length;
      scale.terms = std::max(scale.terms, terms);
      if (may_sum(stage)) {
        const double exact =
            interp::format_of(is_short_float(type) ? type : Type::float32()).exact_integers;
        scale.room = std::min(scale.room, exact / terms);
      }
      if (stage.reduction && stage.reduction->reducer.step[i]->op == Op::Mul) {
        scale.factors = std::max(scale.factors, length);
        scale.has_long_product |= length > (type == Type::float16() ? 3 : 16);
      }
    }
  }
  return scale;
}

}  // namespace strop
