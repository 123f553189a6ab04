// Between the public handles of the language and `strop::builder`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/bridge.h"
#include "core/builder/builder.h"
#include "strop/builder.h"

namespace strop::dsl {

struct Expr::Impl {
  std::optional<builder::Value> value;
  std::string refusal;                        ///< Why a kernel cannot use it, if it cannot.
  std::shared_ptr<builder::Builder> builder;  ///< Only of an Axis.
};

struct Tensor::Impl {
  std::shared_ptr<builder::Builder> builder;
  builder::TensorRef tensor;
};

struct Builder::Impl : builder::Builder {
  using builder::Builder::Builder;
};

}  // namespace strop::dsl

namespace strop::api {

using SharedBuilder = std::shared_ptr<builder::Builder>;

builder::Place place_of(dsl::Where where);

/// As `guarded`, but with the typing rules' hints, and blaming an earlier call for its own fault.
template <typename Body>
decltype(auto) building(dsl::Where where, Body&& body) {
  return guarded(where, [&]() -> decltype(auto) {
    try {
      return body();
    } catch (const builder::EarlierError& error) {
      throw dsl::Error(error.what(), std::any_cast<dsl::Where>(error.place.native));
    } catch (const typing::TypeError& error) {
      throw InputError("{}: {}", error.what(), error.hint);
    }
  });
}

/// The same for a `body` that opens a block and closes it, which is dropped if anything is thrown.
template <typename Body>
decltype(auto) in_block(builder::Builder& builder, dsl::Where where, Body&& body) {
  const size_t around = builder.open_blocks();
  try {
    return building(where, body);
  } catch (...) {
    builder.abandon(around);
    throw;
  }
}

/// Runs the user's code as the body of the innermost block, and returns what that gives.
/// `subject` is what it is called in an error.
void run_body(builder::Builder& builder, const dsl::detail::Callable& body,
              const std::vector<builder::Value>& arguments, std::string_view subject,
              dsl::Where where);

/// The friend of the language's classes.
struct Language {
  static dsl::Expr expr(builder::Value value);
  static std::vector<dsl::Expr> exprs(const std::vector<builder::Value>& values);

  /// One that may be looked at, if it has a value, but not used.
  static dsl::Expr unusable(std::optional<builder::Value> value, std::string refusal);

  // These throw dsl::Error unless a kernel can use the expressions.
  static const builder::Value& value(const dsl::Operand& operand) {
    return value(operand.expr, operand.where);
  }
  static const builder::Value& value(const dsl::Expr& expr, dsl::Where where);
  static std::vector<builder::Value> values(const std::vector<dsl::Expr>& exprs, dsl::Where where);

  /// Throws dsl::Error only if there is no value to look at.
  static const builder::Value& inspected(const dsl::Expr& expr, dsl::Where where);

  static bool has_value(const dsl::Expr& expr) { return expr.impl_ && expr.impl_->value; }

  static dsl::Axis axis(const SharedBuilder& builder, builder::Value index);
  static const std::vector<dsl::Axis>& list(const dsl::Axes& axes) { return axes.list_; }
  static builder::Builder& builder_of(const dsl::Axes& axes, dsl::Where where);

  static SharedBuilder builder_of(const dsl::Builder& builder) { return builder.impl_; }

  static dsl::Tensor tensor(const SharedBuilder& builder, const builder::TensorRef& tensor) {
    return dsl::Tensor({builder, tensor});
  }
  static const builder::TensorRef& ref(const dsl::Tensor& tensor) { return tensor.impl_->tensor; }
  static const SharedBuilder& builder_of(const dsl::Tensor& tensor) {
    return tensor.impl_->builder;
  }

  static dsl::Reference reference(dsl::Expr value, const dsl::Tensor& tensor,
                                  dsl::Indices subscripts, dsl::Where where) {
    return {std::move(value), tensor, std::move(subscripts), where};
  }
  static dsl::Scalar scalar(const dsl::Tensor& tensor, dsl::Where where) {
    return {tensor(dsl::Indices(), where), tensor};
  }
  static dsl::Local local(const dsl::Tensor& tensor) { return dsl::Local(tensor); }
  static const dsl::Tensor& tensor_of(const dsl::Local& local) { return local.tensor_; }
  static const auto& content(const dsl::Values& values) { return values.content_; }
};

/// The numbers, cast to `type`. Without one, a Buffer keeps its own and a list takes `fallback`.
Array to_array(const dsl::Values& values, std::optional<Type> type, Type fallback);

}  // namespace strop::api
