#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "core/ir/facts.h"

namespace strop::builder {

class Builder;

/// A stretch of a builder's life in which no block opens or closes.
using Moment = size_t;

/// What a builder shares with the values that it makes.
class Timeline {
 public:
  /// What is made at this moment lasts for ever.
  static constexpr Moment kStart = 0;

  Moment now() const { return ended_.size() - 1; }
  Moment advance();

  /// Ends the life of all that was made from `first` on.
  void end_since(Moment first);
  bool has_ended(Moment moment) const { return ended_[moment]; }

  Facts sizes;                 ///< That none is negative.
  Builder* builder = nullptr;  ///< Null once it is gone.

 private:
  std::vector<bool> ended_ = {false};
};

/// To whom a value or a tensor belongs, and until when. A literal belongs to no one.
struct Lifetime {
  std::shared_ptr<const Timeline> timeline;
  Moment born = Timeline::kStart;

  bool is_usable(const Timeline& user) const;

  /// Throws the InputError that says why `subject` is not usable.
  [[noreturn]] void refuse(const Timeline& user, std::string_view subject) const;
};

}  // namespace strop::builder
