#include "api/language.h"

#include <utility>

#include "core/support/plural.h"

namespace strop::api {
namespace {

constexpr std::string_view kNoValue = "this Expr has no value: nothing was assigned to it";

}  // namespace

builder::Place place_of(dsl::Where where) {
  return {where.file_name(), static_cast<int>(where.line()), static_cast<int>(where.column()),
          where};
}

void run_body(builder::Builder& builder, const dsl::detail::Callable& body,
              const std::vector<builder::Value>& arguments, std::string_view subject,
              dsl::Where where) {
  if (body.arity && *body.arity != arguments.size()) {
    throw InputError("{} takes {}, and must take {}, or one list of them", subject,
                     format_count(*body.arity, "argument"), arguments.size());
  }
  const std::vector<dsl::Expr> results = body.call(Language::exprs(arguments));
  if (!results.empty()) builder.return_(Language::values(results, where), place_of(where));
}

dsl::Expr Language::expr(builder::Value value) { return unusable(std::move(value), ""); }

std::vector<dsl::Expr> Language::exprs(const std::vector<builder::Value>& values) {
  std::vector<dsl::Expr> all;
  for (const builder::Value& value : values) all.push_back(expr(value));
  return all;
}

dsl::Expr Language::unusable(std::optional<builder::Value> value, std::string refusal) {
  dsl::Expr result;
  result.impl_ =
      std::make_shared<dsl::Expr::Impl>(dsl::Expr::Impl{std::move(value), std::move(refusal)});
  return result;
}

const builder::Value& Language::value(const dsl::Expr& expr, dsl::Where where) {
  if (expr.impl_ && !expr.impl_->refusal.empty()) throw dsl::Error(expr.impl_->refusal, where);
  return inspected(expr, where);
}

std::vector<builder::Value> Language::values(const std::vector<dsl::Expr>& exprs,
                                             dsl::Where where) {
  std::vector<builder::Value> all;
  for (const dsl::Expr& each : exprs) all.push_back(value(each, where));
  return all;
}

const builder::Value& Language::inspected(const dsl::Expr& expr, dsl::Where where) {
  if (!expr.impl_) throw dsl::Error(kNoValue, where);
  if (!expr.impl_->value) throw dsl::Error(expr.impl_->refusal, where);
  return *expr.impl_->value;
}

dsl::Axis Language::axis(const SharedBuilder& builder, builder::Value index) {
  dsl::Expr result;
  result.impl_ = std::make_shared<dsl::Expr::Impl>(dsl::Expr::Impl{std::move(index), "", builder});
  return dsl::Axis(result);
}

builder::Builder& Language::builder_of(const dsl::Axes& axes, dsl::Where where) {
  if (axes.list_.empty()) throw dsl::Error("a reduction needs an axis", where);
  const auto& impl = axes.list_.front().impl_;
  if (!impl || !impl->builder)
    throw dsl::Error("this is not an axis that `reduce_axis` made", where);
  return *impl->builder;
}

}  // namespace strop::api
