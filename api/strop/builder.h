#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "strop/buffer.h"
#include "strop/callable.h"
#include "strop/error.h"
#include "strop/expr.h"
#include "strop/function.h"
#include "strop/reduce.h"
#include "strop/tensor.h"
#include "strop/type.h"

namespace strop::dsl {

/// What may be said of a new tensor: `"C"`, `Int(8)`, `{"C", Int(8)}` or `{"C", {"row",
/// "column"}}`.
///
/// A name that is taken gets `_1`, `_2`... The default names are `input`, `compute`, `copy`,
/// `constant` and `local`, and those of a stage's loops are `i0`, `i1`...
struct Options {
  Options() = default;
  Options(const char* label) : name(label) {}
  Options(std::string label, std::vector<std::string> loops = {})
      : name(std::move(label)), axes(std::move(loops)) {}
  Options(Type element) : type(element) {}
  Options(std::string label, Type element, std::vector<std::string> loops = {})
      : name(std::move(label)), type(element), axes(std::move(loops)) {}

  std::string name;
  std::optional<Type> type;
  std::vector<std::string> axes;  ///< For `compute`.
};

/// Numbers to bake into a kernel: a Buffer, or lists within lists, in braces or in vectors.
class Values {
 public:
  Values(const Buffer& buffer) : content_(buffer) {}
  Values(std::initializer_list<Values> list) : content_(std::vector<Values>(list)) {}
  template <typename T>
  Values(const std::vector<T>& list) : content_(std::vector<Values>(list.begin(), list.end())) {}
  template <Element T>
  Values(T number)
      : content_(std::conditional_t<std::is_floating_point_v<T>, double,
                                    std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>{
            number}) {}

 private:
  friend struct api::Language;
  std::variant<int64_t, uint64_t, double, std::vector<Values>, Buffer> content_;
};

/// What a Function is applied to: a tensor, or a value for a scalar parameter.
class Input {
 public:
  Input(const Tensor& tensor) : content_(tensor) {}
  Input(const Expr& value) : content_(value) {}
  template <Element T>
  Input(T value) : content_(Expr(value)) {}

 private:
  friend class Builder;
  std::variant<Tensor, Expr> content_;
};

template <typename Signature>
class Def;

/// Builds a kernel. Its calls take effect in order when the kernel runs, and the lambdas that they
/// take are called once, at once, to record what they do.
///
///     Builder k;
///     Expr n = k.var("n");
///     Tensor a = k.placeholder({n}, "A");
///     Tensor b = k.compute({n}, [&](Expr i) { return a(i) + 1; }, "B");
///     Function f = k.function("add_one", {a, b});
///
/// It is a handle: copies build the same kernel. One kernel is built by one thread at a time. A
/// call that throws, even from within a lambda, adds nothing to the kernel.
class Builder {
 public:
  /// `default_type` is that of placeholders, scalars and lists of numbers that name no other.
  explicit Builder(Type default_type = float32);

  // There is no move, so that a handle is never empty.
  Builder(const Builder&) = default;
  Builder& operator=(const Builder&) = default;

  /// A size, which each call takes from the shapes of its arguments. One name is one size.
  Expr var(const std::string& name, Where where = Where::current());

  /// An input. If the kernel writes it, it is changed in place.
  Tensor placeholder(const Shape& shape, const Options& options = {},
                     Where where = Where::current());
  Scalar scalar(const Options& options = {}, Where where = Where::current());

  // A reduction's loops are `r0`, `r1`... unless its axes have names.
  Axis reduce_axis(const Operand& extent, const std::string& name = {});
  Axis reduce_axis(const Range& range, const std::string& name = {},
                   Where where = Where::current());

  /// A tensor whose element is `f(indices)`, of the type that `f` gives unless another is asked
  /// for.
  ///
  /// `f` takes an Expr for each dimension, or their Indices. It returns the value or calls
  /// `return_`. If it returns a `std::vector<Expr>`, there is a tensor for each. In a body, the
  /// tensor is local to that body.
  template <typename F>
  auto compute(const Shape& shape, F&& f, const Options& options = {},
               Where where = Where::current()) {
    std::vector<Tensor> tensors = compute_all(shape, detail::borrow(f, where), options, where);
    if constexpr (std::is_same_v<detail::ResultOf<F>, std::vector<Expr>>) {
      return tensors;
    } else {
      return tensors.front();
    }
  }

  /// Stores `f(indices)` in each element, in row-major order. `f` sees what was already stored.
  template <typename F>
  void update(const Tensor& tensor, F&& f, const std::vector<std::string>& axes = {},
              Where where = Where::current()) {
    update_with(tensor, detail::borrow(f, where), axes, where);
  }

  /// Runs `f(indices)` over the domain in row-major order, for the stores that it makes.
  template <typename F>
  void mutate(const Shape& domain, F&& f, const std::vector<std::string>& axes = {},
              Where where = Where::current()) {
    mutate_with(domain, detail::borrow(f, where), axes, where);
  }

  // A Buffer or a tensor keeps its type, and a list takes the default, unless another is asked for.
  Tensor const_tensor(const Values& values, const Options& options = {},
                      Where where = Where::current());
  Tensor copy(const Values& values, const Options& options = {}, Where where = Where::current());
  Tensor copy(const Tensor& tensor, const Options& options = {}, Where where = Where::current());

  /// A variable, of the type of its first value unless another is asked for.
  Local local(const Operand& value, const Options& options = {});

  /// The output of a library op, a def of the index notation or another kernel, whose stages join
  /// this one's. `inputs` has one for each parameter that is read; one that is also written
  /// changes.
  Tensor apply(const Function& function, const std::vector<Input>& inputs,
               const std::string& name = {}, Where where = Where::current());
  std::vector<Tensor> apply_all(const Function& function, const std::vector<Input>& inputs,
                                const std::vector<std::string>& names = {},
                                Where where = Where::current());

  // `elif_` and `else_` follow an `if_`, as further statements or in a chain.
  Builder& if_(const Operand& condition, const detail::Block<>& body);
  Builder& elif_(const Operand& condition, const detail::Block<>& body);
  void else_(const detail::Block<>& body, Where where = Where::current());

  /// Over [begin, end), which may depend on data.
  void for_(const Operand& begin, const Operand& end, const detail::Block<Expr>& body,
            const std::string& name = {});

  /// The condition is a lambda, as it is to be read anew before each round.
  void while_(const std::function<Expr()>& condition, const detail::Block<>& body,
              Where where = Where::current());

  /// Leaves the innermost `for_` or `while_`.
  void break_(Where where = Where::current());

  // Leaves the innermost function, or body of a `compute`, an `update` or a `mutate`.
  void return_(const Operand& value);
  void return_(Where where = Where::current());

  /// A function in which `return_` leaves the function alone. Its parameters are Tensors, which it
  /// may write, and Exprs. It may call others, and not itself.
  template <typename F>
  auto def_(std::string name, F f) {
    return define(std::move(name), std::function(std::move(f)));
  }

  /// The kernel so far, with these parameters. It does what their values need, and nothing else.
  Function function(const std::string& name, const std::vector<Tensor>& arguments,
                    Where where = Where::current()) const;

 private:
  friend struct api::Language;
  struct Impl;

  template <typename Signature>
  Def<Signature> define(std::string name, std::function<Signature> body) {
    return {*this, std::move(name), std::move(body)};
  }

  std::vector<Tensor> compute_all(const Shape& shape, const detail::Callable& f,
                                  const Options& options, Where where);
  void update_with(const Tensor& tensor, const detail::Callable& f,
                   const std::vector<std::string>& axes, Where where);
  void mutate_with(const Shape& domain, const detail::Callable& f,
                   const std::vector<std::string>& axes, Where where);

  std::shared_ptr<Impl> impl_;
};

namespace detail {
/// Writes out the body of a `def_`, whose `identity` is what shows recursion, and gives its value.
Expr call_def(const Builder& builder, const std::string& name, const void* identity,
              const Callable& body, Where where);
}  // namespace detail

/// What `Builder::def_` makes. Each call writes its body out in place.
template <typename Result, typename... Parameters>
class Def<Result(Parameters...)> {
 public:
  /// Its value, if it gives one.
  Expr operator()(Parameters... arguments, Where where = Where::current()) const {
    auto bound = [&] { return (*body_)(arguments...); };
    return detail::call_def(builder_, name_, body_.get(), detail::borrow(bound, where), where);
  }

 private:
  friend class Builder;
  using Body = std::function<Result(Parameters...)>;

  Def(const Builder& builder, std::string name, Body body)
      : builder_(builder), name_(std::move(name)), body_(std::make_shared<Body>(std::move(body))) {}

  Builder builder_;
  std::string name_;
  std::shared_ptr<const Body> body_;
};

}  // namespace strop::dsl
