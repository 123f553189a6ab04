// How the language calls the user's lambdas. Nothing here is for programs to name.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "strop/error.h"
#include "strop/expr.h"

namespace strop::dsl::detail {

/// A function of Exprs, whatever its signature was.
struct Callable {
  std::optional<size_t> arity;  ///< Empty if it takes them all as a list.
  std::function<std::vector<Expr>(const std::vector<Expr>&)> call;
};

constexpr size_t kMostArguments = 16;

template <size_t>
using ExprParameter = const Expr&;

template <typename F, size_t... kPositions>
constexpr std::optional<size_t> arity_of() {
  if constexpr (std::is_invocable_v<F&, ExprParameter<kPositions>...>) {
    return sizeof...(kPositions);
  } else if constexpr (sizeof...(kPositions) < kMostArguments) {
    return arity_of<F, kPositions..., sizeof...(kPositions)>();
  } else {
    static_assert(std::is_invocable_v<F&, const std::vector<Expr>&>,
                  "a body takes an Expr for each argument, or one std::vector<Expr> of them all");
    return std::nullopt;
  }
}

/// Calls `f` with as many separate Exprs as it takes, or else with their list.
template <typename F>
auto call_with(F& f, const std::vector<Expr>& arguments) {
  constexpr std::optional<size_t> kArity = arity_of<F>();
  if constexpr (kArity.has_value()) {
    return [&]<size_t... kPositions>(std::index_sequence<kPositions...>) {
      return f(arguments[kPositions]...);
    }(std::make_index_sequence<*kArity>());
  } else {
    return f(arguments);
  }
}

template <typename F>
using ResultOf = decltype(call_with(std::declval<F&>(), {}));

/// What `produce` returns, as a list: of none, one or several.
template <typename Produce>
std::vector<Expr> results_of(const Produce& produce, Where where) {
  using Result = decltype(produce());
  if constexpr (std::is_void_v<Result>) {
    produce();
    return {};
  } else if constexpr (std::is_same_v<Result, std::vector<Expr>>) {
    return produce();
  } else {
    return {Operand(produce(), where).expr};
  }
}

/// It refers to `f`, which must outlive it.
template <typename F>
Callable borrow(F& f, Where where) {
  return {arity_of<F>(), [&f, where](const std::vector<Expr>& arguments) {
            return results_of([&] { return call_with(f, arguments); }, where);
          }};
}

/// It holds a copy of `f`.
template <typename F>
Callable keep(F f, Where where) {
  return {arity_of<F>(), [f = std::move(f), where](const std::vector<Expr>& arguments) mutable {
            return borrow(f, where).call(arguments);
          }};
}

/// The body of a branch or a loop.
template <typename... Arguments>
struct Block {
  template <std::invocable<Arguments...> F>
  Block(F f) : run(std::move(f)) {
    static_assert(std::is_void_v<std::invoke_result_t<F&, Arguments...>>,
                  "`return` leaves only this lambda, and its value would be lost: call `return_`");
  }

  std::function<void(Arguments...)> run;
};

}  // namespace strop::dsl::detail
