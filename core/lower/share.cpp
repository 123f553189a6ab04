#include "core/lower/share.h"

#include <algorithm>

#include "core/support/integers.h"

namespace strop {
namespace {

using Kind = Intrinsic::Kind;

constexpr int64_t kWordBytes = 16;

/// Past so many words for each thread, the copy stays a loop.
constexpr int64_t kMostUnrolledWords = 16;

std::vector<Index> subscripts_of(const SharedTile& tile, std::vector<Index> distances) {
  for (size_t d = 0; d < distances.size(); ++d) distances[d] = distances[d] + tile.box[d].low;
  return distances;
}

/// Conditions that are all non-negative where the tile has an element of the source.
std::vector<Index> margins_of(const SharedTile& tile, const Storage& source,
                              const std::vector<Index>& distances) {
  const std::vector<Index> subscripts = subscripts_of(tile, distances);
  std::vector<Index> margins;
  for (size_t d = 0; d < subscripts.size(); ++d) {
    const Index local = subscripts[d] - source.origin[d];
    margins.insert(margins.end(),
                   {local, source.shape[d] - 1 - local, tile.box[d].high - subscripts[d]});
  }
  return margins;
}

Expr all_non_negative(const std::vector<Index>& margins) {
  Expr holds = raw_constant(Type::boolean(), 1);
  for (const Index& margin : margins) holds = binary(Op::And, holds, non_negative(margin));
  return holds;
}

}  // namespace

SharedReads::SharedReads(const StageLoops& loops, const Storages& storages,
                         const ThreadBlock& threads)
    : loops_(loops), threads_(threads) {
  for (const auto& [sharing, step] : loops.nest().shares) {
    const Storage& source = storages.at(sharing.tensor);
    const Buffer original = threads.function().buffer(source.buffer);
    for (const SharedTile& tile :
         shared_tiles(loops.stage(), loops.nest(), loops.domain(), sharing)) {
      const int64_t size = tile.size() * sharing.buffers;
      copies_.push_back(
          {tile, &source, threads.add_shared(original.name + ".shared", original.type, size)});
    }
  }
}

Expr SharedReads::redirect(const Expr& read) const {
  for (const Copy& copy : copies_) {
    for (const Expr& served : copy.tile.reads) {
      if (!same_element(substitute(served, loops_.domain().axis_values()), read)) continue;
      const auto distances = distances_in(copy.tile, served, loops_.nest(), loops_.domain());
      return load(read->type, copy.buffer, {offset(copy, distances)});
    }
  }
  return nullptr;
}

Stmt SharedReads::loop_with_copies(size_t depth, const Stmt& body,
                                   const std::function<Stmt(const Stmt&)>& wrap) const {
  const Loop& loop = loops_.nest().loops[depth];
  std::vector<const Copy*> here;
  std::vector<Stmt> fills;
  for (const Copy& copy : copies_) {
    if (copy.tile.sharing.loop != loop.var) continue;
    here.push_back(&copy);
    fills.push_back(fill(copy));
  }
  if (here.empty()) return wrap(body);
  const auto allocate = [&](Stmt stmt) {
    for (const Copy* copy : here) stmt = make_stmt(Allocate{copy->buffer, stmt});
    return stmt;
  };

  const Stmt barrier = threads_.barrier();
  const int64_t ahead = here.front()->tile.sharing.buffers - 1;
  const auto if_async = [&](const Stmt& stmt) {
    return threads_.gpu().async_copies ? stmt : block({});
  };
  const Stmt commit = if_async(intrinsic(Kind::CommitCopies));
  const auto await = [&](int64_t left) { return if_async(intrinsic(Kind::AwaitCopies, {}, left)); };
  if (ahead == 0) {
    const Stmt release = loop.kind == LoopKind::Block ? block({}) : barrier;
    return wrap(allocate(block({block(fills), commit, await(0), barrier, body, release})));
  }

  // One barrier both publishes this iteration's buffer and frees the last one's for the next copy.
  const Index end = loops_.bounds(depth).end;
  const auto fill_for = [&](const Index& iteration) {
    return block(
        {if_then(end - 1 - iteration, substitute(block(fills), {{loop.var, iteration}})), commit});
  };
  const Var early = threads_.function().add_var("early");
  const Stmt trip = block({await(ahead - 1), barrier, fill_for(Index(loop.var) + ahead), body});
  return allocate(block({serial_loop(early, 0, ahead, fill_for(early)), wrap(trip), barrier}));
}

Index SharedReads::offset(const Copy& copy, const std::vector<Index>& distances) const {
  const Sharing& sharing = copy.tile.sharing;
  return (floor_mod(sharing.loop, sharing.buffers) * copy.tile.size()) +
         copy.tile.offset(distances);
}

/// Consecutive threads take consecutive words of the source's rows.
Stmt SharedReads::fill(const Copy& copy) const {
  const SharedTile& tile = copy.tile;
  int64_t count = kWordBytes / threads_.function().buffer(copy.buffer).type.bytes();
  const int64_t pad = tile.sharing.transposed ? 0 : tile.sharing.pad;
  while (tile.shape.back() % count != 0 || pad % count != 0) count /= 2;

  const Var round = threads_.function().add_var("round");
  const Index word = (Index(round) * threads_.size()) + threads_.rank();
  std::vector<Index> first(tile.shape.size());
  int64_t words = 1;
  for (size_t d = first.size(); d-- > 0;) {
    const int64_t step = d + 1 == first.size() ? count : 1;
    first[d] = floor_mod(floor_div(word, words), tile.shape[d] / step) * step;
    words *= tile.shape[d] / step;
  }
  const Stmt one = if_then(words - 1 - word, fill_word(copy, first, count));
  const int64_t rounds = ceil_div(words, threads_.size());
  return threads_.on_all_threads(rounds <= kMostUnrolledWords ? unrolled_loop(round, rounds, one)
                                                              : serial_loop(round, 0, rounds, one));
}

/// A word that lies whole in the source moves at once, and any other element by element.
Stmt SharedReads::fill_word(const Copy& copy, const std::vector<Index>& first,
                            int64_t count) const {
  Function& function = threads_.function();
  const Storage& source = *copy.source;
  const Buffer original = function.buffer(source.buffer);
  const auto further = [&](const Index& elements) {
    std::vector<Index> distances = first;
    distances.back() = distances.back() + elements;
    return distances;
  };
  const auto from = [&](const std::vector<Index>& distances) {
    return source.offset(subscripts_of(copy.tile, distances));
  };

  const Var i = function.add_var("i");
  const auto store_each = [&](const Expr& value) {
    return unrolled_loop(i, count, make_stmt(Store{copy.buffer, offset(copy, further(i)), value}));
  };
  Stmt one_by_one = store_each(select(all_non_negative(margins_of(copy.tile, source, further(i))),
                                      load(original.type, source.buffer, {from(further(i))}),
                                      integer_constant(original.type, 0)));
  if (count == 1 || original.memory != Memory::Device) return one_by_one;

  const Intrinsic::Address word{source.buffer, from(first)};
  Stmt at_once;
  if (copy.tile.sharing.transposed) {
    const TensorId held = function.add_buffer({original.name + ".word", original.type, count});
    at_once = make_stmt(Allocate{held, block({intrinsic(Kind::Copy, {{held, 0}, word}, count),
                                              store_each(load(original.type, held, {i}))})});
  } else {
    const bool async = threads_.gpu().async_copies && count * original.type.bytes() == kWordBytes;
    at_once = intrinsic(async ? Kind::AsyncCopy : Kind::Copy,
                        {{copy.buffer, offset(copy, first)}, word}, count);
  }
  std::vector<Index> margins = margins_of(copy.tile, source, further(count - 1));
  margins.push_back(first.back() + copy.tile.box.back().low - source.origin.back());
  return when(all_non_negative(margins), at_once, one_by_one);
}

}  // namespace strop
