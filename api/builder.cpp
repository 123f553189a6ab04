#include "strop/builder.h"

#include <algorithm>

#include "api/front_end.h"
#include "api/language.h"

namespace strop::dsl {
namespace {

using api::building;
using api::in_block;
using api::Language;
using api::place_of;

builder::Options internal(const Options& options) {
  return {options.name,
          options.type ? std::optional(api::to_internal(*options.type)) : std::nullopt,
          options.axes};
}

std::vector<Tensor> tensors(const api::SharedBuilder& builder,
                            const std::vector<builder::TensorRef>& refs) {
  std::vector<Tensor> all;
  for (const builder::TensorRef& ref : refs) all.push_back(Language::tensor(builder, ref));
  return all;
}

}  // namespace

Builder::Builder(Type default_type)
    : impl_(std::make_shared<Impl>(api::to_internal(default_type))) {}

Expr Builder::var(const std::string& name, Where where) {
  return building(where, [&] { return Language::expr(impl_->size(name, place_of(where))); });
}

Tensor Builder::placeholder(const Shape& shape, const Options& options, Where where) {
  return building(where, [&] {
    return Language::tensor(impl_, impl_->placeholder(Language::values(shape, where),
                                                      internal(options), place_of(where)));
  });
}

Scalar Builder::scalar(const Options& options, Where where) {
  return building(where, [&] {
    return Language::scalar(
        Language::tensor(impl_, impl_->scalar(internal(options), place_of(where))), where);
  });
}

Axis Builder::reduce_axis(const Operand& extent, const std::string& name) {
  return reduce_axis(Range{0, extent.expr}, name, extent.where);
}

Axis Builder::reduce_axis(const Range& range, const std::string& name, Where where) {
  return building(where, [&] {
    return Language::axis(
        impl_, impl_->reduce_axis(Language::value(range.begin, where),
                                  Language::value(range.end, where), name, place_of(where)));
  });
}

std::vector<Tensor> Builder::compute_all(const Shape& shape, const detail::Callable& f,
                                         const Options& options, Where where) {
  return in_block(*impl_, where, [&] {
    const std::vector<builder::Value> indices =
        impl_->open_compute(Language::values(shape, where), internal(options), place_of(where));
    api::run_body(*impl_, f, indices, "the body of this `compute`", where);
    return tensors(impl_, impl_->close_compute());
  });
}

void Builder::update_with(const Tensor& tensor, const detail::Callable& f,
                          const std::vector<std::string>& axes, Where where) {
  in_block(*impl_, where, [&] {
    const std::vector<builder::Value> indices =
        impl_->open_update(Language::ref(tensor), axes, place_of(where));
    api::run_body(*impl_, f, indices, "the body of this `update`", where);
    impl_->close_update();
  });
}

void Builder::mutate_with(const Shape& domain, const detail::Callable& f,
                          const std::vector<std::string>& axes, Where where) {
  in_block(*impl_, where, [&] {
    const std::vector<builder::Value> indices =
        impl_->open_mutate(Language::values(domain, where), axes, place_of(where));
    api::run_body(*impl_, f, indices, "the body of this `mutate`", where);
    impl_->close_mutate();
  });
}

Tensor Builder::const_tensor(const Values& values, const Options& options, Where where) {
  return building(where, [&] {
    Array array = api::to_array(values, internal(options).type, impl_->default_type());
    return Language::tensor(impl_,
                            impl_->constant(std::move(array), options.name, place_of(where)));
  });
}

Tensor Builder::copy(const Values& values, const Options& options, Where where) {
  return building(where, [&] {
    Array array = api::to_array(values, internal(options).type, impl_->default_type());
    return Language::tensor(impl_,
                            impl_->copy(std::move(array), internal(options), place_of(where)));
  });
}

Tensor Builder::copy(const Tensor& tensor, const Options& options, Where where) {
  return building(where, [&] {
    return Language::tensor(impl_,
                            impl_->copy(Language::ref(tensor), internal(options), place_of(where)));
  });
}

Local Builder::local(const Operand& value, const Options& options) {
  return Language::local(building(value.where, [&] {
    return Language::tensor(
        impl_, impl_->local(Language::value(value), internal(options), place_of(value.where)));
  }));
}

Tensor Builder::apply(const Function& function, const std::vector<Input>& inputs,
                      const std::string& name, Where where) {
  const auto is_output = [](const strop::Parameter& parameter) {
    return parameter.written.has_value();
  };
  const auto outputs = std::ranges::count_if(api::to_internal(function).parameters, is_output);
  if (outputs != 1) {
    throw Error(
        fmt::format("`{}` has {} outputs: `apply_all` gives them all", function.name(), outputs),
        where);
  }
  return apply_all(function, inputs, name.empty() ? std::vector<std::string>() : std::vector{name},
                   where)
      .front();
}

std::vector<Tensor> Builder::apply_all(const Function& function, const std::vector<Input>& inputs,
                                       const std::vector<std::string>& names, Where where) {
  std::vector<builder::Input> given;
  for (const Input& input : inputs) {
    if (const auto* tensor = std::get_if<Tensor>(&input.content_)) {
      given.emplace_back(Language::ref(*tensor));
    } else {
      given.emplace_back(Language::value(std::get<Expr>(input.content_), where));
    }
  }
  return in_block(*impl_, where, [&] {
    return tensors(impl_, impl_->apply(api::to_internal(function), given, names, place_of(where)));
  });
}

Builder& Builder::if_(const Operand& condition, const detail::Block<>& body) {
  detail::Scope scope(*this, condition.where);
  scope.open_if(condition.expr);
  body.run();
  scope.close();
  return *this;
}

Builder& Builder::elif_(const Operand& condition, const detail::Block<>& body) {
  detail::Scope scope(*this, condition.where);
  scope.open_elif(condition.expr);
  body.run();
  scope.close();
  return *this;
}

void Builder::else_(const detail::Block<>& body, Where where) {
  detail::Scope scope(*this, where);
  scope.open_else();
  body.run();
  scope.close();
}

void Builder::for_(const Operand& begin, const Operand& end, const detail::Block<Expr>& body,
                   const std::string& name) {
  detail::Scope scope(*this, begin.where);
  body.run(scope.open_for(begin.expr, end.expr, name));
  scope.close();
}

void Builder::while_(const std::function<Expr()>& condition, const detail::Block<>& body,
                     Where where) {
  detail::Scope scope(*this, where);
  scope.open_while(condition);
  body.run();
  scope.close();
}

void Builder::break_(Where where) {
  building(where, [&] { impl_->break_(place_of(where)); });
}

void Builder::return_(const Operand& value) {
  building(value.where, [&] { impl_->return_({Language::value(value)}, place_of(value.where)); });
}

void Builder::return_(Where where) {
  building(where, [&] { impl_->return_({}, place_of(where)); });
}

Function Builder::function(const std::string& name, const std::vector<Tensor>& arguments,
                           Where where) const {
  std::vector<builder::TensorRef> refs;
  for (const Tensor& argument : arguments) refs.push_back(Language::ref(argument));
  return building(where, [&] { return api::to_public(impl_->finish(name, refs)); });
}

}  // namespace strop::dsl
