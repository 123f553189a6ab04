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

/// Whether the tile has an element of the source at each of the distances from `first` to `last`.
Expr has_elements(const SharedTile& tile, const Storage& source, const std::vector<Index>& first,
                  const std::vector<Index>& last) {
  const std::vector<Index> low = subscripts_of(tile, first);
  const std::vector<Index> high = subscripts_of(tile, last);
  Expr holds = raw_constant(Type::boolean(), 1);
  for (size_t d = 0; d < low.size(); ++d) {
    const Index end = source.origin[d] + source.shape[d];
    for (const Index& margin :
         {low[d] - source.origin[d], end - 1 - high[d], tile.box[d].high - high[d]}) {
      holds = binary(Op::And, holds, non_negative(margin));
    }
  }
  return holds;
}

/// Whether nothing is computed, shared or prefetched there.
bool is_bare(const Schedule& schedule, const Level& level) {
  const Nest& nest = schedule.nests.at(level.stage);
  const auto is_here = [&](const auto& placed) { return placed.value.loop == level.loop; };
  const auto is_guest = [&](const auto& other) {
    return other.second.level && other.second.level->value == level;
  };
  return std::ranges::none_of(nest.shares, is_here) &&
         std::ranges::none_of(nest.prefetches, is_here) &&
         std::ranges::none_of(schedule.nests, is_guest);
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

size_t SharedReads::unguarded_depth(const Schedule& schedule) const {
  const Stage& stage = loops_.stage();
  const Nest& nest = loops_.nest();
  size_t depth = nest.loops.size();
  if (!plain_operation(stage.reduction->reducer) || nest.reduces_across_threads() ||
      !holds_all_reads()) {
    return depth;
  }
  const auto is_in_tile = [&](const Loop& loop) {
    return loop.is_static() && !loop.reduced && is_bare(schedule, {stage.id(), loop.var});
  };
  while (depth > nest.accumulator_depth() && is_in_tile(nest.loops[depth - 1])) --depth;
  return depth;
}

bool SharedReads::holds_all_reads() const {
  const auto is_held = [&](const Expr& access) {
    const auto serves = [&](const Expr& read) { return same_element(read, access); };
    const auto holds = [&](const Copy& copy) {
      return std::ranges::any_of(copy.tile.reads, serves) &&
             holds_whole_loops(copy.tile, access, loops_.nest(), loops_.domain());
    };
    return access->op == Op::Load && std::ranges::any_of(copies_, holds);
  };
  bool all = true;
  for (const Expr& value : loops_.stage().values) {
    visit(value, [&](const Expr& node) { all = all && (!is_access(node) || is_held(node)); });
  }
  return all;
}

Stmt SharedReads::loop_with_copies(size_t depth, const Stmt& body,
                                   const std::function<Stmt(const Stmt&)>& wrap) const {
  const Loop& loop = loops_.nest().loops[depth];
  std::vector<TensorId> buffers;
  std::vector<Stmt> starts;
  std::vector<Stmt> finishes;
  int64_t ahead = 0;
  for (const Copy& copy : copies_) {
    if (copy.tile.sharing.loop != loop.var) continue;
    const auto [start, finish, held] = fill(copy);
    buffers.push_back(copy.buffer);
    if (held) buffers.push_back(*held);
    starts.push_back(start);
    finishes.push_back(finish);
    ahead = copy.tile.sharing.buffers - 1;
  }
  if (buffers.empty()) return wrap(body);
  const auto allocate = [&](Stmt stmt) {
    for (const TensorId buffer : buffers) stmt = make_stmt(Allocate{buffer, stmt});
    return stmt;
  };

  const Stmt barrier = threads_.barrier();
  const auto if_async = [&](const Stmt& stmt) {
    return threads_.gpu().async_copies ? stmt : block({});
  };
  const Stmt commit = if_async(intrinsic(Kind::CommitCopies));
  const auto await = [&](int64_t left) { return if_async(intrinsic(Kind::AwaitCopies, {}, left)); };
  if (ahead == 0) {
    const Stmt release = loop.kind == LoopKind::Block ? block({}) : barrier;
    return wrap(allocate(block({block(starts), commit, await(0), barrier, body, release})));
  }

  // One barrier both publishes this iteration's buffer and frees the last one's for the next copy.
  const Index end = loops_.bounds(depth).end;
  const auto fill_for = [&](const Index& iteration, const Stmt& meanwhile) {
    const auto part = [&](const std::vector<Stmt>& statements) {
      return if_then(end - 1 - iteration, substitute(block(statements), {{loop.var, iteration}}));
    };
    return block({part(starts), commit, meanwhile, part(finishes)});
  };
  const Var early = threads_.function().add_var("early");
  const Stmt prologue = serial_loop(early, 0, ahead, fill_for(early, block({})));
  const Stmt trip = block({await(ahead - 1), barrier, fill_for(Index(loop.var) + ahead, body)});
  return allocate(block({prologue, wrap(trip), barrier}));
}

Index SharedReads::offset(const Copy& copy, const std::vector<Index>& distances) const {
  const Sharing& sharing = copy.tile.sharing;
  return (floor_mod(sharing.loop, sharing.buffers) * copy.tile.size()) +
         copy.tile.offset(distances);
}

std::vector<Index> SharedReads::Word::at(const Index& element) const {
  std::vector<Index> distances = first;
  distances.back() = distances.back() + element;
  return distances;
}

/// Consecutive threads take consecutive words of the source's rows.
SharedReads::Fill SharedReads::fill(const Copy& copy) const {
  Function& function = threads_.function();
  const SharedTile& tile = copy.tile;
  const Sharing& sharing = tile.sharing;
  const Buffer shared = function.buffer(copy.buffer);
  Word word{std::vector<Index>(tile.shape.size()), kWordBytes / shared.type.bytes()};
  const int64_t pad = sharing.transposed ? 0 : sharing.pad;
  while (tile.shape.back() % word.count != 0 || pad % word.count != 0) word.count /= 2;

  const Var round = function.add_var("round");
  const Index position = (Index(round) * threads_.size()) + threads_.rank();
  int64_t words = 1;
  for (size_t d = tile.shape.size(); d-- > 0;) {
    const int64_t step = d + 1 == tile.shape.size() ? word.count : 1;
    word.first[d] = floor_mod(floor_div(position, words), tile.shape[d] / step) * step;
    words *= tile.shape[d] / step;
  }
  const int64_t rounds = ceil_div(words, threads_.size());
  const bool unrolled = rounds <= kMostUnrolledWords;
  const auto for_each_word = [&](const Stmt& body) {
    const Stmt one = if_then(words - 1 - position, body);
    return threads_.on_all_threads(unrolled ? unrolled_loop(round, rounds, one)
                                            : serial_loop(round, 0, rounds, one));
  };

  const bool waits =
      sharing.buffers > 1 && unrolled && (sharing.transposed || !threads_.gpu().async_copies);
  if (!waits && !sharing.transposed) {
    return {for_each_word(read_word(copy, word, {copy.buffer, offset(copy, word.first)}))};
  }
  const Intrinsic::Address held{
      function.add_buffer({shared.name + ".held", shared.type, word.count * (waits ? rounds : 1)}),
      waits ? Index(round) * word.count : 0};
  const Stmt read = read_word(copy, word, held);
  const Stmt write = write_word(copy, word, held);
  if (waits) return {for_each_word(read), for_each_word(write), held.buffer};
  return {for_each_word(make_stmt(Allocate{held.buffer, block({read, write})}))};
}

/// A word that lies whole in the source moves at once, and any other element by element.
Stmt SharedReads::read_word(const Copy& copy, const Word& word,
                            const Intrinsic::Address& to) const {
  const Storage& source = *copy.source;
  const Buffer original = threads_.function().buffer(source.buffer);
  const Var i = threads_.function().add_var("i");
  const Index from = source.offset(subscripts_of(copy.tile, word.first));
  const Expr element =
      select(has_elements(copy.tile, source, word.at(i), word.at(i)),
             load(original.type, source.buffer, {from + i}), integer_constant(original.type, 0));
  Stmt one_by_one =
      unrolled_loop(i, word.count, make_stmt(Store{to.buffer, to.offset + i, element}));
  if (word.count == 1 || original.memory != Memory::Device) return one_by_one;

  const bool async = threads_.gpu().async_copies && to.buffer == copy.buffer &&
                     word.count * original.type.bytes() == kWordBytes;
  return when(
      has_elements(copy.tile, source, word.first, word.at(word.count - 1)),
      intrinsic(async ? Kind::AsyncCopy : Kind::Copy, {to, {source.buffer, from}}, word.count),
      one_by_one);
}

Stmt SharedReads::write_word(const Copy& copy, const Word& word,
                             const Intrinsic::Address& from) const {
  if (!copy.tile.sharing.transposed && word.count > 1) {
    return intrinsic(Kind::Copy, {{copy.buffer, offset(copy, word.first)}, from}, word.count);
  }
  const Var i = threads_.function().add_var("i");
  const Expr element =
      load(threads_.function().buffer(copy.buffer).type, from.buffer, {from.offset + i});
  return unrolled_loop(i, word.count,
                       make_stmt(Store{copy.buffer, offset(copy, word.at(i)), element}));
}

}  // namespace strop
