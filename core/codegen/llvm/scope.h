#pragma once

#include <map>
#include <optional>

#include "core/codegen/llvm/arithmetic.h"
#include "core/ir/function.h"
#include "core/target/target.h"

namespace strop {

/// The lanes of the vector loop that is being emitted. Its body runs once, for all of them, and
/// only if at least one is active.
struct Lanes {
  Var var{};
  int width = 1;
  int count = 1;                ///< Lanes from here on are known to be off.
  llvm::Value* mask = nullptr;  ///< Which of the others are active, if not all.
};

/// What generated code can refer to at one point of an LLVM function.
struct Scope {
  Builder& builder;
  const Function& function;
  const Isa& isa;
  std::map<Var, llvm::Value*> vars;
  std::map<TensorId, llvm::Value*> buffers;
  std::optional<Lanes> lanes;
  llvm::Value* status = nullptr;  ///< Where the function keeps the StropStatus that it will return.

  bool varies(const Index& index) const { return lanes && index.uses(lanes->var); }

  /// An int64, or a vector of them if it varies with the lane.
  llvm::Value* index(const Index& index) const;

  /// The index's value in one lane.
  llvm::Value* index_at(const Index& index, int lane) const;

  /// `slack >= 0`, for each lane if it varies with the lane.
  llvm::Value* condition(const Index& slack) const;

  llvm::Value* address(TensorId buffer, llvm::Value* offset) const;

  /// The conjunction of two conditions, either of which may be null for true.
  llvm::Value* both(llvm::Value* a, llvm::Value* b) const;

  /// A vector that says which lanes are active and pass `guard`, which may be null.
  llvm::Value* active_lanes(llvm::Value* guard) const;

  /// Sets the status to out of range where `guard`, which may be null, holds in an active lane.
  void fault(llvm::Value* guard) const;
};

}  // namespace strop
