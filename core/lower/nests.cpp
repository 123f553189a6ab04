#include "core/lower/nests.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "core/lower/accumulate.h"
#include "core/lower/flatten.h"
#include "core/lower/pack.h"
#include "core/lower/prefetch.h"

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
        storages_(assign_storage(schedule, placements_, function)) {}

  Stmt build() {
    return preserve_inputs(with_stages_at(std::nullopt, block({})), program_, storages_, function_);
  }

 private:
  /// Computes the stages of a level, or of the top, and then runs `rest`.
  Stmt with_stages_at(const std::optional<Level>& level, Stmt rest) {
    for (const Stage& stage : std::views::reverse(program_.stages)) {
      const auto& placed = schedule_.nests.at(stage.id()).level;
      if (placed ? level != placed->value : level.has_value()) continue;
      rest = provide_results(block({build_stage(stage), rest}), stage, storages_, function_);
    }
    return rest;
  }

  Stmt build_stage(const Stage& stage) {
    const Nest& nest = schedule_.nests.at(stage.id());
    const Domain& domain = placements_.at(stage.id()).domain;
    const StageLoops loops(stage, nest, domain, target_.lanes(program_.lane_type(stage)));
    const std::vector<PackedRead> packs = pack_reads(loops);
    std::vector<Expr> values;
    for (const Expr& value : loops.values()) values.push_back(flatten_packed(value, packs));
    if (nest.level) qualify_loop_names(nest, program_.tensor(stage.id()).name);

    std::optional<Accumulator> accumulator;
    Stmt body;
    if (stage.effect) {
      body = flatten(substitute(stage.effect->body, domain.axis_values()), storages_, function_);
    } else if (stage.reduction) {
      Expr start = stage.reduction->start;
      if (start) start = flatten(substitute(start, domain.axis_values()), storages_);
      body = accumulator.emplace(loops, result_elements(loops), start, function_).update(values);
    } else {
      const Storage& result = storages_.at(stage.id());
      body = make_stmt(Store{result.buffer, result.offset(loops.subscripts()), values[0]});
    }
    for (size_t depth = nest.loops.size();; --depth) {
      if (accumulator && accumulator->depth() == depth) body = accumulator->enclose(body);
      if (depth == 0) return body;
      const Loop& loop = nest.loops[depth - 1];
      body = with_packs(packs, depth, block({prefetches(loops, loop.var), body}));
      body = loops.wrap(depth - 1, {loop}, with_stages_at(Level{stage.id(), loop.var}, body));
    }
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

  /// Makes each load read an offset of its tensor's buffer, or of the packed copy.
  Expr flatten_packed(const Expr& expr, const std::vector<PackedRead>& packs) const {
    return rewrite(expr, [&](const Expr& node) {
      for (const PackedRead& pack : packs) {
        if (node->op == Op::Load && same_element(pack.original, node)) return pack.replacement;
      }
      return flatten_access(node, storages_);
    });
  }

  std::vector<PackedRead> pack_reads(const StageLoops& loops) {
    std::vector<PackedRead> packs;
    for (const auto& [pack, step] : loops.nest().packs) {
      for (const Expr& read : loads(loops.values())) {
        if (read->tensor != pack.tensor) continue;
        packs.push_back(pack_read(loops, read, storages_.at(pack.tensor),
                                  loops.nest().depth_of(pack.loop) + 1, function_));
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

  Stmt prefetches(const StageLoops& loops, Var loop) const {
    std::vector<Stmt> hints;
    for (const auto& [prefetch, step] : loops.nest().prefetches) {
      if (prefetch.loop != loop) continue;
      std::vector<Expr> accesses = loads(loops.values());
      const TensorId result = loops.stage().id();
      accesses.push_back(load(program_.tensor(result).type, result, loops.subscripts()));
      for (const Expr& access : accesses) {
        if (access->tensor != prefetch.tensor) continue;
        hints.push_back(prefetch_lines(loops, prefetch, access->indices,
                                       storages_.at(access->tensor),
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
};

}  // namespace

Stmt build_nests(const Schedule& schedule, const Facts& facts, const Target& target,
                 Function& function) {
  return NestBuilder(schedule, facts, target, function).build();
}

}  // namespace strop
