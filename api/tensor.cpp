#include "strop/tensor.h"

#include "api/language.h"
#include "core/support/plural.h"

namespace strop::dsl {
namespace {

using api::Language;

const builder::Declaration& declaration(const Tensor& tensor) {
  return Language::builder_of(tensor)->declaration(Language::ref(tensor));
}

/// `A[x][y]` comes to an element one subscript at a time.
Reference subscripted(const Tensor& tensor, Indices subscripts, const Operand& next) {
  subscripts.push_back(next.expr);
  if (subscripts.size() >= tensor.rank()) return tensor(subscripts, next.where);
  const std::string refusal =
      fmt::format("`{}` has {} dimensions, but is given {}", tensor.name(), tensor.rank(),
                  format_count(subscripts.size(), "subscript"));
  return Language::reference(Language::unusable({}, refusal), tensor, std::move(subscripts),
                             next.where);
}

void store(const Tensor& tensor, const Indices& subscripts, const Operand& value, Where where) {
  api::building(where, [&] {
    Language::builder_of(tensor)->write(Language::ref(tensor), Language::values(subscripts, where),
                                        Language::value(value), api::place_of(where));
  });
}

/// The element is read only now, as working out `value` may have changed it.
void combine(const Tensor& tensor, const Indices& subscripts,
             Expr (*operation)(const Operand&, const Operand&), const Operand& value, Where where) {
  store(tensor, subscripts, {operation({tensor(subscripts, where), where}, value), where}, where);
}

}  // namespace

Tensor::Tensor(const Impl& impl) : impl_(std::make_shared<const Impl>(impl)) {}

std::string Tensor::name() const { return declaration(*this).tensor.name; }
Type Tensor::type() const { return api::to_public(declaration(*this).tensor.type); }
Shape Tensor::shape() const { return Language::exprs(impl_->builder->shape(impl_->tensor)); }
size_t Tensor::rank() const { return declaration(*this).tensor.shape.size(); }

Expr Tensor::body(Where where) const {
  const std::optional<builder::Value>& value = declaration(*this).body;
  if (!value) throw Error(fmt::format("`{}` is not computed by one expression", name()), where);
  return Language::unusable(value, "what `body` gives is only to be looked at");
}

Reference Tensor::operator()(const Indices& subscripts, Where where) const {
  return api::building(where, [&] {
    builder::Value value = impl_->builder->read(impl_->tensor, Language::values(subscripts, where),
                                                api::place_of(where));
    return Language::reference(Language::expr(std::move(value)), *this, subscripts, where);
  });
}

Reference Tensor::operator[](const Operand& first) const { return subscripted(*this, {}, first); }

Reference Reference::operator[](const Operand& next) const {
  return subscripted(tensor_, subscripts_, next);
}

void Reference::operator=(const Operand& value) && { store(tensor_, subscripts_, value, where_); }
void Reference::operator+=(const Operand& value) && {
  combine(tensor_, subscripts_, dsl::operator+, value, where_);
}
void Reference::operator-=(const Operand& value) && {
  combine(tensor_, subscripts_, dsl::operator-, value, where_);
}
void Reference::operator*=(const Operand& value) && {
  combine(tensor_, subscripts_, dsl::operator*, value, where_);
}
void Reference::operator/=(const Operand& value) && {
  combine(tensor_, subscripts_, dsl::operator/, value, where_);
}
void Reference::operator%=(const Operand& value) && {
  combine(tensor_, subscripts_, dsl::operator%, value, where_);
}

Local::Local(const Local& other, Where where) : tensor_(other.tensor_) {
  const api::SharedBuilder& builder = Language::builder_of(other.tensor_);
  const Expr value(other, where);
  tensor_ = api::building(where, [&] {
    return Language::tensor(
        builder, builder->local(Language::value(value, where), {}, api::place_of(where)));
  });
}

void Local::operator=(const Operand& value) { store(tensor_, {}, value, value.where); }
void Local::operator+=(const Operand& value) {
  combine(tensor_, {}, dsl::operator+, value, value.where);
}
void Local::operator-=(const Operand& value) {
  combine(tensor_, {}, dsl::operator-, value, value.where);
}
void Local::operator*=(const Operand& value) {
  combine(tensor_, {}, dsl::operator*, value, value.where);
}
void Local::operator/=(const Operand& value) {
  combine(tensor_, {}, dsl::operator/, value, value.where);
}
void Local::operator%=(const Operand& value) {
  combine(tensor_, {}, dsl::operator%, value, value.where);
}

}  // namespace strop::dsl
