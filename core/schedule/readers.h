#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// A load of a tensor, and the stage that it is in.
struct Read {
  const Stage* stage = nullptr;
  Expr load;
};

/// Who reads what, found in one pass, for whatever asks about many stages of a program.
class Readers {
 public:
  explicit Readers(const Program& program);

  /// The loads of any of its results, in the program's order.
  const std::vector<Read>& of(const Stage& producer) const { return reads_.at(producer.id()); }

  /// Whether it has a `need_to_stay_whole`.
  bool need_all_of(const Stage& producer) const;

 private:
  std::map<TensorId, std::vector<Read>> reads_;  ///< By the id of each stage.
  std::set<TensorId> whole_;
};

}  // namespace strop
