#include "api/front_end.h"

#include <optional>
#include <utility>

#include "api/language.h"

namespace strop::dsl::detail {

using api::Language;

struct Scope::Impl {
  enum class Kind : uint8_t { Branch, Loop };

  template <typename Open>
  void open(Kind opened, const Open& open_blocks) {
    const size_t before = builder->open_blocks();
    api::in_block(*builder, where, [&] { open_blocks(api::place_of(where)); });
    kind = opened;
    around = before;
    depth = builder->open_blocks();
  }

  api::SharedBuilder builder;
  Where where;
  std::optional<Kind> kind;  ///< While it is open.
  size_t around = 0;         ///< The builder's open blocks without this scope.
  size_t depth = 0;          ///< And with it: an `elif_` is two.
};

Scope::Scope(const Builder& builder, Where where)
    : impl_(std::make_unique<Impl>(Impl{Language::builder_of(builder), where})) {}

Scope::~Scope() { abandon(); }

void Scope::open_if(const Expr& condition) {
  impl_->open(Impl::Kind::Branch, [&](const builder::Place& place) {
    impl_->builder->open_if(Language::value(condition, impl_->where), place);
  });
}

void Scope::open_elif(const Expr& condition) {
  impl_->open(Impl::Kind::Branch, [&](const builder::Place& place) {
    impl_->builder->open_elif(Language::value(condition, impl_->where), place);
  });
}

void Scope::open_else() {
  impl_->open(Impl::Kind::Branch,
              [&](const builder::Place& place) { impl_->builder->open_else(place); });
}

Expr Scope::open_for(const Expr& begin, const Expr& end, const std::string& name) {
  Expr index;
  impl_->open(Impl::Kind::Loop, [&](const builder::Place& place) {
    index = Language::expr(impl_->builder->open_for(
        Language::value(begin, impl_->where), Language::value(end, impl_->where), name, place));
  });
  return index;
}

void Scope::open_while(const std::function<Expr()>& condition) {
  impl_->open(Impl::Kind::Loop, [&](const builder::Place& place) {
    impl_->builder->open_while(place);
    impl_->builder->break_unless(Language::value(condition(), impl_->where), place);
  });
}

void Scope::close() {
  api::building(impl_->where, [&] {
    if (!impl_->kind || impl_->builder->open_blocks() != impl_->depth) {
      throw InputError("blocks must be closed in the reverse order of their opening");
    }
    if (impl_->kind == Impl::Kind::Branch) {
      impl_->builder->close_branch();
    } else {
      impl_->builder->close_loop();
    }
  });
  impl_->kind.reset();
}

void Scope::abandon() {
  if (std::exchange(impl_->kind, std::nullopt)) impl_->builder->abandon(impl_->around);
}

Expr call_def(const Builder& builder, const std::string& name, const void* identity,
              const Callable& body, Where where) {
  const api::SharedBuilder recorder = Language::builder_of(builder);
  return api::in_block(*recorder, where, [&] {
    recorder->open_call(name, identity, api::place_of(where));
    api::run_body(*recorder, body, {}, name, where);
    std::optional<builder::Value> result = recorder->close_call();
    return result ? Language::expr(std::move(*result))
                  : Language::unusable({}, fmt::format("`{}` gives no value", name));
  });
}

}  // namespace strop::dsl::detail
