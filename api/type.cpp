#include "strop/type.h"

#include <ostream>

#include "api/bridge.h"

namespace strop::api {

static_assert(int(dsl::Type::Kind::Bool) == int(Type::Kind::Bool) &&
              int(dsl::Type::Kind::Int) == int(Type::Kind::Int) &&
              int(dsl::Type::Kind::UInt) == int(Type::Kind::UInt) &&
              int(dsl::Type::Kind::Float) == int(Type::Kind::Float) &&
              int(dsl::Type::Kind::BFloat) == int(Type::Kind::BFloat));

dsl::Type Access::type(Type type) {
  dsl::Type result = dsl::Bool;
  result.kind_ = static_cast<dsl::Type::Kind>(type.kind);
  result.bits_ = type.bits;
  result.fraction_ = type.fraction;
  return result;
}

Type to_internal(dsl::Type type) {
  return {static_cast<Type::Kind>(type.kind()), type.bits(), type.fraction()};
}

dsl::Type to_public(Type type) { return Access::type(type); }

}  // namespace strop::api

namespace strop::dsl {

int Type::bytes() const { return api::to_internal(*this).bytes(); }

void Type::refuse(Where where) const {
  if (kind_ != Kind::Int && kind_ != Kind::UInt) {
    throw Error("there is no such type: use Bool, float16, bfloat16, float32 or float64", where);
  }
  if (bits_ < 1 || bits_ > strop::Type::kMostStoredBits) {
    throw Error(fmt::format("an integer or fixed-point type has 1 to {} bits, not {}",
                            strop::Type::kMostStoredBits, bits_),
                where);
  }
  throw Error(fmt::format("a type of {0} bits has 0 to {0} of them in its fraction, not {1}", bits_,
                          fraction_),
              where);
}

std::string to_string(Type type) { return strop::to_string(api::to_internal(type)); }

std::ostream& operator<<(std::ostream& stream, Type type) { return stream << to_string(type); }

}  // namespace strop::dsl
