#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "strop/error.h"
#include "strop/expr.h"
#include "strop/type.h"

namespace strop::dsl {

class Reference;

/// A tensor of the kernel being built. It is a handle: copies are the same tensor.
class Tensor {
 public:
  // There is no move, so that a handle is never empty.
  Tensor(const Tensor&) = default;
  Tensor& operator=(const Tensor&) = default;

  /// Unique in its builder. Schedules know the stage that last writes the tensor by it.
  std::string name() const;
  Type type() const;
  Shape shape() const;
  size_t rank() const;

  /// The expression that `compute` gave its elements, only to be looked at. Throws Error if
  /// statements made them.
  Expr body(Where where = Where::current()) const;

  // An element: `A(x, y)`, `A[x][y]`, or `A(indices)`.
  template <typename... Rest>
  Reference operator()(const Operand& first, const Rest&... rest) const;
  Reference operator()(const Indices& subscripts = {}, Where where = Where::current()) const;
  Reference operator[](const Operand& first) const;

 private:
  friend struct api::Language;
  struct Impl;
  explicit Tensor(const Impl& impl);

  std::shared_ptr<const Impl> impl_;
};

/// An element of a tensor. As an Expr, it is what the element held when it was named.
///
/// Assigning to it stores, with a cast to the tensor's type. Only `A(i) = ...` compiles, and not
/// `auto t = A(i); t = ...`, which would look as if it left `A` alone.
class Reference : public Expr {
 public:
  Reference(const Reference&) = default;

  Reference operator[](const Operand& next) const;

  void operator=(const Operand& value) &&;
  void operator=(const Reference&) & = delete;
  void operator+=(const Operand& value) &&;
  void operator-=(const Operand& value) &&;
  void operator*=(const Operand& value) &&;
  void operator/=(const Operand& value) &&;
  void operator%=(const Operand& value) &&;

 private:
  friend struct api::Language;
  Reference(Expr value, const Tensor& tensor, Indices subscripts, Where where)
      : Expr(std::move(value)),
        tensor_(tensor),
        subscripts_(std::move(subscripts)),
        where_(where) {}

  Tensor tensor_;
  Indices subscripts_;
  Where where_;
};

template <typename... Rest>
Reference Tensor::operator()(const Operand& first, const Rest&... rest) const {
  return (*this)(Indices{first.expr, Operand(rest, first.where).expr...}, first.where);
}

/// A parameter that is passed by value. It goes in the list of arguments like a tensor.
class Scalar : public Expr {
 public:
  operator Tensor() const { return tensor_; }

 private:
  friend struct api::Language;
  Scalar(Expr value, const Tensor& tensor) : Expr(std::move(value)), tensor_(tensor) {}

  Tensor tensor_;
};

/// A variable of the kernel. As with one of C++, a copy is another variable.
class Local {
 public:
  Local(const Local& other, Where where = Where::current());
  Local(Local&& other) noexcept : tensor_(other.tensor_) {}

  Type type() const { return tensor_.type(); }

  // These store, with a cast to the variable's type.
  void operator=(const Operand& value);
  void operator=(Local&) && = delete;  // Keeps C++ from making one that would not store.
  void operator=(Local&&) = delete;    // With it, `std::swap` would lose one of the values.
  void operator+=(const Operand& value);
  void operator-=(const Operand& value);
  void operator*=(const Operand& value);
  void operator/=(const Operand& value);
  void operator%=(const Operand& value);

 private:
  friend struct api::Language;
  explicit Local(const Tensor& tensor) : tensor_(tensor) {}

  Tensor tensor_;
};

}  // namespace strop::dsl
