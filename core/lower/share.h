#pragma once

#include "core/lower/stage_loops.h"
#include "core/lower/thread_block.h"
#include "core/schedule/shared_tiles.h"

namespace strop {

/// What one stage shares: the buffers, the block's copies into them, and the barriers round those.
class SharedReads {
 public:
  SharedReads(const StageLoops& loops, const Storages& storages, const ThreadBlock& threads);

  /// The load from shared memory that stands in for a load in terms of the loops, or null.
  Expr redirect(const Expr& read) const;

  /// The number of a reduction's loops outside the register tile that needs no guards: past their
  /// ends, its loops would still read only shared tiles, and add only to the thread's own sums.
  size_t unguarded_depth(const Schedule& schedule) const;

  /// Builds the loop at `depth` round `body`. `wrap` makes it from what one iteration runs.
  Stmt loop_with_copies(size_t depth, const Stmt& body,
                        const std::function<Stmt(const Stmt&)>& wrap) const;

 private:
  struct Copy {
    SharedTile tile;
    const Storage* source = nullptr;
    TensorId buffer{};
  };

  /// Consecutive elements of a row of a tile.
  struct Word {
    std::vector<Index> first;  ///< As distances from the tile's corner.
    int64_t count = 1;

    std::vector<Index> at(const Index& element) const;
  };

  /// A copy in two parts, so that other work can hide the time that it takes.
  struct Fill {
    Stmt start;
    Stmt finish = block({});
    std::optional<TensorId> held;  ///< Where each thread keeps its words between the two.
  };

  bool holds_all_reads() const;
  Index offset(const Copy& copy, const std::vector<Index>& distances) const;
  Fill fill(const Copy& copy) const;
  Stmt read_word(const Copy& copy, const Word& word, const Intrinsic::Address& to) const;
  Stmt write_word(const Copy& copy, const Word& word, const Intrinsic::Address& from) const;

  const StageLoops& loops_;
  const ThreadBlock& threads_;
  std::vector<Copy> copies_;
};

}  // namespace strop
