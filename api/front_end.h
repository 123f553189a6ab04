// What the C++ language and the Python extension share. It is not installed.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "strop/builder.h"

namespace strop::dsl::detail {

/// The body of a branch or a loop, which is opened once and then closed. One that is destroyed
/// before that is dropped from the kernel, with all that it holds.
class Scope {
 public:
  Scope(const Builder& builder, Where where);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  void open_if(const Expr& condition);
  void open_elif(const Expr& condition);
  void open_else();
  Expr open_for(const Expr& begin, const Expr& end, const std::string& name);
  void open_while(const std::function<Expr()>& condition);

  void close();
  void abandon();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The function of `expr.h` that has this name, from `abs` to `fma`.
Expr call_builtin(std::string_view name, const std::vector<Expr>& arguments, Where where);

}  // namespace strop::dsl::detail
