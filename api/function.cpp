#include "strop/function.h"

#include <ostream>

#include "api/bridge.h"
#include "api/call.h"
#include "core/builder/names.h"
#include "core/ir/print.h"
#include "core/ir/sizes_text.h"

namespace strop::dsl {

struct Function::Impl {
  Program program;
};

namespace {

Parameter::Kind kind_of(const strop::Parameter& parameter) {
  if (parameter.written) return parameter.read ? Parameter::Kind::InOut : Parameter::Kind::Output;
  return parameter.scalar ? Parameter::Kind::Scalar : Parameter::Kind::Input;
}

Parameter describe(const strop::Parameter& parameter, const Program& program) {
  const strop::Tensor& tensor = program.tensor(parameter.tensor());
  Parameter result{parameter.name, kind_of(parameter), api::to_public(tensor.type), {}};
  for (const strop::Index& extent : tensor.shape) {
    result.shape.push_back(strop::to_string(extent, program.var_names));
  }
  return result;
}

}  // namespace

const std::string& Function::name() const { return impl_->program.name; }

Function Function::renamed(std::string name, Where where) const {
  api::guarded(where, [&] { builder::require_name(name); });
  Program program = impl_->program;
  program.name = std::move(name);
  return api::to_public(std::move(program));
}

std::vector<Parameter> Function::parameters() const {
  std::vector<Parameter> result;
  for (const strop::Parameter& parameter : impl_->program.parameters) {
    result.push_back(describe(parameter, impl_->program));
  }
  return result;
}

std::vector<std::string> Function::sizes() const { return size_names(impl_->program); }

Shapes Function::infer(const Shapes& known, Where where) const {
  const Program& program = impl_->program;
  try {
    const Sizes none;
    api::Call call(program, none);
    call.give_sizes(known.sizes);
    for (const auto& [parameter, shape] : known.parameters) {
      api::count_elements(Bool, shape, where);
      call.give_shape(api::find_parameter(program, parameter), shape);
    }
    call.settle_sizes();
    Shapes all{.sizes = call.named_sizes()};
    for (size_t i = 0; i < program.parameters.size(); ++i) {
      all.parameters[program.parameters[i].name] = call.shape(i);
    }
    return all;
  } catch (const strop::Error& error) {
    throw Error(fmt::format("cannot call `{}`: {}", program.name, error.what()), where);
  }
}

std::string to_string(const Function& function) {
  return strop::to_string(api::to_internal(function));
}

std::ostream& operator<<(std::ostream& stream, const Function& function) {
  return stream << to_string(function);
}

}  // namespace strop::dsl

namespace strop::api {

const Program& Access::program(const dsl::Function& function) { return function.impl_->program; }

dsl::Function Access::function(Program program) {
  using Impl = dsl::Function::Impl;
  return dsl::Function(std::make_shared<const Impl>(Impl{std::move(program)}));
}

const Program& to_internal(const dsl::Function& function) { return Access::program(function); }
dsl::Function to_public(Program program) { return Access::function(std::move(program)); }

}  // namespace strop::api
