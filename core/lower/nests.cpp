#include "core/lower/nests.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "core/lower/accumulate.h"
#include "core/lower/borrow_outputs.h"
#include "core/lower/flatten.h"
#include "core/lower/layout.h"
#include "core/lower/pack_once.h"
#include "core/lower/prefetch.h"
#include "core/lower/reciprocals.h"
#include "core/lower/tensor_cores.h"

namespace strop {
namespace {

class NestBuilder {
 public:
  NestBuilder(const Schedule& schedule, const Facts& facts, const Target& target,
              Function& function)
      : schedule_(schedule),
        program_(schedule.program),
        target_(target),
        function_(function),
        placements_(infer_regions(schedule, facts)),
        storages_(assign_storage(schedule, placements_, function)) {
    if (!target.gpu) borrow_outputs(schedule, placements_, function, storages_);
  }

  Stmt build() {
    Stmt body = with_stages_at(std::nullopt, block({}));
    for (const PackedRead& each : layouts_) body = provide_layout(each, body, program_, function_);
    return preserve_inputs(body, program_, storages_, function_);
  }

 private:
  /// Computes the stages of a level, or of the top, and then runs `rest`.
  Stmt with_stages_at(const std::optional<Level>& level, Stmt rest) {
    const bool by_block = level && threads_ && !is_inside_threads(schedule_, *level);
    const Stmt barrier = by_block ? threads_->barrier() : block({});
    const Stmt original = rest;
    for (const Stage& stage : std::views::reverse(program_.stages)) {
      const auto& placed = schedule_.nests.at(stage.id()).level;
      if (placed ? level != placed->value : level.has_value()) continue;
      const Stmt nest = level ? build_stage(stage) : build_top(stage);
      rest = provide_results(block({nest, barrier, rest}), stage, storages_, function_);
    }
    // The next iteration overwrites what this one's threads still read.
    if (!by_block || rest == original) return rest;
    const Nest& host = schedule_.nests.at(level->stage);
    const bool repeats = host.loops[host.depth_of(level->loop)].kind != LoopKind::Block;
    return repeats ? block({rest, barrier}) : rest;
  }

  Stmt build_top(const Stage& top) {
    if (!target_.gpu) return build_stage(top);
    threads_.emplace(schedule_, placements_, top, *target_.gpu, function_);
    for (const Stage& stage : program_.stages) {
      const auto& level = schedule_.nests.at(stage.id()).level;
      if (!level || &outermost_host(schedule_, stage) != &top) continue;
      const bool shared = threads_->size() > 1 && !is_inside_threads(schedule_, level->value);
      for (const TensorId result : stage.results) {
        if (program_.is_output(result)) continue;
        function_.buffers[static_cast<size_t>(storages_.at(result).buffer)].memory =
            shared ? Memory::Shared : Memory::Private;
      }
    }
    return threads_->launch(program_.tensor(top.id()).name, build_stage(top));
  }

  /// A stage's loops, and the copies that its reads go to.
  struct Reader {
    const StageLoops& loops;
    std::vector<PackedRead> packs;
    std::optional<SharedReads> shared;
  };

  Stmt build_stage(const Stage& stage) {
    const Nest& nest = schedule_.nests.at(stage.id());
    const Domain& domain = placements_.at(stage.id()).domain;
    const StageLoops loops(stage, nest, domain, target_.lanes(program_.lane_type(stage)));
    Reader reader{loops, pack_reads(loops)};
    if (!nest.shares.empty()) reader.shared.emplace(loops, storages_, *threads_);
    if (nest.level) qualify_loop_names(nest, program_.tensor(stage.id()).name);
    if (stage.reduction) return build_reduction(reader);

    const Stmt body = stage.effect ? flatten(substitute(stage.effect->body, domain.axis_values()),
                                             storages_, function_)
                                   : store_each(result_elements(loops), flat_values(reader));
    return wrap(reader, 0, nest.loops.size(), body);
  }

  Stmt build_reduction(const Reader& reader) {
    const StageLoops& loops = reader.loops;
    Expr start = loops.stage().reduction->start;
    if (start) start = flatten(substitute(start, loops.domain().axis_values()), storages_);
    const auto around = [&](const auto& sums, size_t update_depth, const Stmt& update) {
      const Stmt inner = wrap(reader, sums.depth(), update_depth, update);
      return wrap(reader, 0, sums.depth(), sums.enclose(inner));
    };
    if (loops.nest().tensor_cores) {
      const WarpProduct product(program_, loops, *reader.shared, result_elements(loops)[0], start,
                                function_);
      return around(product, product.update_depth(), product.update());
    }
    Accumulator accumulator(loops, result_elements(loops), start, threads_ ? &*threads_ : nullptr,
                            function_);
    if (reader.shared) accumulator.run_whole_from(reader.shared->unguarded_depth(schedule_));
    return around(accumulator, accumulator.update_depth(), accumulator.update(flat_values(reader)));
  }

  /// Puts the loops [first, last) round `body`, each with what is placed at it.
  Stmt wrap(const Reader& reader, size_t first, size_t last, Stmt body) {
    const StageLoops& loops = reader.loops;
    for (size_t depth = last; depth-- > first;) {
      const Loop& loop = loops.nest().loops[depth];
      const auto make_loop = [&](const Stmt& inner) {
        return loops.wrap(depth, {loop},
                          with_stages_at(Level{loops.stage().id(), loop.var}, inner));
      };
      body = with_packs(reader.packs, depth + 1, block({prefetches(reader, loop.var), body}));
      body =
          reader.shared ? reader.shared->loop_with_copies(depth, body, make_loop) : make_loop(body);
    }
    return body;
  }

  /// Inside another stage's loops, `r` could be either's.
  void qualify_loop_names(const Nest& nest, const std::string& stage_name) {
    for (const Loop& loop : nest.loops) {
      function_.var_names[static_cast<size_t>(loop.var)].insert(0, stage_name + ".");
    }
  }

  std::vector<Expr> result_elements(const StageLoops& loops) const {
    std::vector<Expr> elements;
    for (const TensorId result : loops.stage().results) {
      elements.push_back(
          flatten(load(program_.tensor(result).type, result, loops.subscripts()), storages_));
    }
    return elements;
  }

  /// Each load reads an offset of its tensor's buffer, or of a copy.
  Exprs flat_values(const Reader& reader) const {
    const auto redirect = [&](const Expr& node) {
      if (node->op != Op::Load) return flatten_access(node, storages_);
      for (const PackedRead& pack : reader.packs) {
        if (same_element(pack.original, node)) return pack.replacement;
      }
      const Expr shared = reader.shared ? reader.shared->redirect(node) : nullptr;
      return shared ? shared : flatten_access(node, storages_);
    };
    Exprs values;
    for (Expr value : reader.loops.values()) {
      if (const std::vector<Loop>& loops = reader.loops.nest().loops; ends_in_vector(loops)) {
        value = multiply_by_reciprocals(value, program_, loops.back().var);
      }
      values.push_back(rewrite(value, redirect));
    }
    return values;
  }

  std::vector<PackedRead> pack_reads(const StageLoops& loops) {
    std::vector<PackedRead> packs;
    for (const auto& [pack, step] : loops.nest().packs) {
      for (const Expr& read : loads(loops.values())) {
        if (read->tensor != pack.tensor) continue;
        packs.push_back(pack_read(loops, read, operand_type(loops, read, target_.isa),
                                  storages_.at(pack.tensor), loops.nest().depth_of(pack.loop) + 1,
                                  function_));
      }
    }
    for (const Expr& read : loads(loops.values())) {
      if (std::ranges::count(loops.nest().layouts, read->tensor, &Directive<TensorId>::value) ==
          0) {
        continue;
      }
      const Storage& source = storages_.at(read->tensor);
      if (auto layout = lay_out_read(schedule_, placements_, loops, read,
                                     operand_type(loops, read, target_.isa), source, function_)) {
        packs.push_back(layouts_.emplace_back(*std::move(layout)));
      }
    }
    return packs;
  }

  static Stmt with_packs(const std::vector<PackedRead>& packs, size_t depth, Stmt body) {
    for (const PackedRead& pack : packs) {
      if (pack.depth != depth) continue;
      body = make_stmt(Allocate{pack.replacement->tensor, block({pack.fill, body})});
    }
    return body;
  }

  /// The memory that an access brings into the cache: a layout's, if it has one.
  std::pair<std::vector<Index>, Storage> memory_of(const Reader& reader, const Expr& access) const {
    for (const PackedRead& pack : reader.packs) {
      if (pack.depth > 0 || !same_element(pack.original, access)) continue;
      const TensorId buffer = pack.replacement->tensor;
      return {pack.replacement->indices, {buffer, {0}, {function_.buffer(buffer).size}}};
    }
    return {access->indices, storages_.at(access->tensor)};
  }

  Stmt prefetches(const Reader& reader, Var loop) const {
    const StageLoops& loops = reader.loops;
    std::vector<Stmt> hints;
    for (const auto& [prefetch, step] : loops.nest().prefetches) {
      if (prefetch.loop != loop) continue;
      std::vector<Expr> accesses = loads(loops.values());
      const TensorId result = loops.stage().id();
      accesses.push_back(load(program_.tensor(result).type, result, loops.subscripts()));
      for (const Expr& access : accesses) {
        if (access->tensor != prefetch.tensor) continue;
        const auto [subscripts, storage] = memory_of(reader, access);
        hints.push_back(prefetch_lines(loops, prefetch, subscripts, storage,
                                       kCacheLineBytes / access->type.bytes()));
      }
    }
    return block(hints);
  }

  /// Not the host's, so that a schedule gives the same code on whichever machine exports it.
  static constexpr int64_t kCacheLineBytes = 64;

  const Schedule& schedule_;
  const Program& program_;
  const Target& target_;
  Function& function_;
  Placements placements_;
  Storages storages_;
  std::vector<PackedRead> layouts_;
  std::optional<ThreadBlock> threads_;  ///< Of the launch that is being built.
};

}  // namespace

Stmt build_nests(const Schedule& schedule, const Facts& facts, const Target& target,
                 Function& function) {
  return NestBuilder(schedule, facts, target, function).build();
}

}  // namespace strop
