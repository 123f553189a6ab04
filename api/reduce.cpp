#include "strop/reduce.h"

#include "api/language.h"
#include "core/builder/rules.h"

namespace strop::dsl {
namespace {

using api::Language;

std::vector<builder::Value> axis_values(const Axes& axes, Where where) {
  const std::vector<Axis>& list = Language::list(axes);
  return Language::values({list.begin(), list.end()}, where);
}

Expr fold(Op combine, const Operand& value, const Axes& axes, std::optional<Type> type = {}) {
  const Where where = value.where;
  return api::building(where, [&] {
    const auto accumulator = type ? std::optional(api::to_internal(*type)) : std::nullopt;
    return Language::expr(Language::builder_of(axes, where)
                              .reduce(combine, Language::value(value), axis_values(axes, where),
                                      accumulator, api::place_of(where)));
  });
}

Expr find(Op extreme, const Operand& value, const Axis& axis) {
  const Where where = value.where;
  return api::building(where, [&] {
    return Language::expr(Language::builder_of(axis, where)
                              .arg_reduce(extreme, Language::value(value),
                                          Language::value(axis, where), api::place_of(where)));
  });
}

}  // namespace

Expr sum(const Operand& value, const Axes& axes, std::optional<Type> type) {
  return fold(Op::Add, value, axes, type);
}
Expr prod(const Operand& value, const Axes& axes, std::optional<Type> type) {
  return fold(Op::Mul, value, axes, type);
}
Expr reduce_min(const Operand& value, const Axes& axes) { return fold(Op::Min, value, axes); }
Expr reduce_max(const Operand& value, const Axes& axes) { return fold(Op::Max, value, axes); }
Expr argmin(const Operand& value, const Axis& axis) { return find(Op::Min, value, axis); }
Expr argmax(const Operand& value, const Axis& axis) { return find(Op::Max, value, axis); }

std::vector<Expr> Reducer::operator()(const std::vector<Expr>& inputs, const Axes& axes,
                                      Where where) const {
  builder::Builder& builder = Language::builder_of(axes, where);
  return api::in_block(builder, where, [&] {
    strop::Reducer reducer{builder::identities_of(Language::values(identities_, where))};
    std::vector<strop::Type> accumulators;
    for (const strop::Expr& identity : reducer.identities) accumulators.push_back(identity->type);
    const auto record = [&](const detail::Callable& rule, const std::vector<strop::Type>& others,
                            std::string_view subject) {
      api::run_body(builder, rule, builder.open_rule(accumulators, others, api::place_of(where)),
                    subject, where);
      return builder.close_rule();
    };

    const std::vector<builder::Value> values = Language::values(inputs, where);
    std::vector<strop::Type> input_types;
    for (const builder::Value& value : values) input_types.push_back(value.type());
    reducer.step = record(step_, input_types, "the reducer's step");
    if (merge_) reducer.merge = record(*merge_, accumulators, "the reducer's merge");
    return Language::exprs(builder.reduce("reduce", std::move(reducer), values,
                                          axis_values(axes, where), api::place_of(where)));
  });
}

}  // namespace strop::dsl
