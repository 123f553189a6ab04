#include "core/builder/lifetime.h"

#include <algorithm>

#include "core/support/error.h"

namespace strop::builder {

Moment Timeline::advance() {
  ended_.push_back(false);
  return now();
}

void Timeline::end_since(Moment first) {
  std::fill(ended_.begin() + static_cast<ptrdiff_t>(first), ended_.end(), true);
  advance();
}

bool Lifetime::is_usable(const Timeline& user) const {
  return !timeline || (timeline.get() == &user && !user.has_ended(born));
}

void Lifetime::refuse(const Timeline& user, std::string_view subject) const {
  if (timeline.get() != &user) {
    throw InputError("{} belongs to another builder: to use a kernel in another, `apply` it",
                     subject);
  }
  throw InputError(
      "{} was made in a body that has ended: to carry a result out of a body, store it in a "
      "`local` or a tensor that was made before",
      subject);
}

}  // namespace strop::builder
