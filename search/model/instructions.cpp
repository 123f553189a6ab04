#include "search/model/instructions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/support/integers.h"

namespace strop {
namespace {

using Path = std::vector<const RunTree*>;  ///< The loops round a statement, outermost first.
using LoopSet = uint64_t;                  ///< A bit for each of them, from the innermost.

/// The multiply-adds that a thread could do in the time of one instruction of the tensor cores.
constexpr double kMatrixOperations = 8;
constexpr int64_t kSharedBanks = 32;

void walk(const RunTree& tree, Path& path, const std::function<void(const RunTree&)>& visitor) {
  visitor(tree);
  if (tree.loop() != nullptr) path.push_back(&tree);
  for (const RunTree& child : tree.children) walk(child, path, visitor);
  if (tree.loop() != nullptr) path.pop_back();
}

void add_written(const RunTree& tree, std::set<TensorId>& buffers) {
  for (const Touch& touch : tree.touches) {
    if (touch.kind == Touch::Kind::Write) buffers.insert(touch.buffer);
  }
  for (const RunTree& child : tree.children) add_written(child, buffers);
}

/// In simple operations, such as a multiply-add.
double cost_of(const ExprNode& node) {
  switch (node.op) {
    case Op::Constant:
    case Op::Load: return 0;
    case Op::Call: return 16;
    case Op::Div:
    case Op::Mod:
    case Op::Gather: return 8;
    case Op::Min:
    case Op::Max: return 2;  // They pass NaN on.
    case Op::Add:
    case Op::Sub:
      return std::ranges::any_of(node.operands,
                                 [](const Expr& part) { return part->op == Op::Mul; })
                 ? 0
                 : 1;
    default: return 1;
  }
}

/// Adds one statement's instructions to those of its loop. Within the tile of unrolled and vector
/// loops round it, a value is computed once for all the iterations that it does not depend on,
/// and before the loop round the tile if that cannot change it.
class StatementCounter {
 public:
  StatementCounter(const Function& function, const RegisterBuffers& registers,
                   const RunTree& statement, const Path& path, LoopWork& work)
      : function_(function),
        registers_(registers),
        statement_(statement),
        path_(path),
        work_(work) {
    while (tile_ < path.size() && tile_ < 63 && is_static(loop(tile_).loop()->kind)) ++tile_;
    if (tile_ < path.size()) add_written(loop(tile_), written_);
    if (tile_ > 1 && loop(1).loop()->kind == LoopKind::Vector) lanes_ = 1;
  }

  void count(const Target& target) {
    for (const Expr& expr : own_expressions(statement_.stmt)) count_operations(expr, target);
    for (const Touch& touch : statement_.touches) {
      if (touch.kind == Touch::Kind::Write) count_chain(touch);
      if (registers_.contains(touch.buffer)) continue;
      if (target.gpu) {
        count_gpu_access(touch);
      } else {
        count_access(touch);
      }
    }
    if (const auto* intrinsic = as<Intrinsic>(statement_.stmt)) count_intrinsic(*intrinsic);
  }

  /// The operands that the tile uses several times stay in registers, all but the most numerous.
  double operand_registers() const {
    double sum = 0;
    double most = 0;
    for (const Touch& touch : statement_.touches) {
      if (touch.kind != Touch::Kind::Read || registers_.contains(touch.buffer)) continue;
      const double values = distinct(moving(touch));
      if (values == distinct(~LoopSet{0})) continue;
      sum += values;
      most = std::max(most, values);
    }
    return sum - most + 1;
  }

 private:
  const RunTree& loop(size_t outward) const { return *path_[path_.size() - 1 - outward]; }
  double stride(const Touch& touch, size_t outward) const {
    return touch.strides[path_.size() - 1 - outward];
  }

  bool is_vector(LoopSet loops) const {
    return tile_ > 0 && loop(lanes_).loop()->kind == LoopKind::Vector &&
           ((loops >> lanes_) & 1U) != 0;
  }

  /// The iterations of a loop inside the vector loop, which one instruction takes together.
  double group() const { return lanes_ > 0 ? static_cast<double>(loop(0).longest) : 1; }
  double runs() const { return statement_.runs / (lanes_ > 0 ? loop(0).trips() : 1); }

  /// A dot-product instruction widens its own factors, if a group of them fills a lane.
  bool is_absorbed(const ExprNode& node) const {
    return lanes_ > 0 && node.op == Op::Cast &&
           group() * node.operands[0]->type.bytes() == node.type.bytes();
  }

  LoopSet moving(const Touch& touch) const {
    LoopSet loops = 0;
    for (size_t i = 0; i < tile_; ++i) loops |= LoopSet{stride(touch, i) != 0} << i;
    return loops;
  }

  /// The values in one tile of something that depends on these loops.
  double distinct(LoopSet loops) const {
    double count = 1;
    for (size_t i = lanes_; i < tile_; ++i) count *= ((loops >> i) & 1U) != 0 ? loop(i).steps() : 1;
    return count;
  }

  double executions(LoopSet loops) const {
    return runs() * distinct(loops) / distinct(~LoopSet{0});
  }

  LoopSet count_operations(const Expr& expr, const Target& target) {
    if (const auto known = counted_.find(expr.get()); known != counted_.end()) return known->second;
    LoopSet loops = 0;
    for (const Expr& operand : expr->operands) loops |= count_operations(operand, target);
    for (const Index& index : expr->indices) {
      for (size_t i = 0; i <= tile_ && i < path_.size(); ++i) {
        loops |= LoopSet{index.uses(loop(i).loop()->var)} << i;
      }
    }
    if (is_access(expr) && written_.contains(expr->tensor)) loops |= LoopSet{1} << tile_;

    const bool hoisted = tile_ < path_.size() && (loops >> tile_) == 0 &&
                         loop(tile_).loop()->kind == LoopKind::Serial;
    const double operations = (is_absorbed(*expr) ? 0 : cost_of(*expr)) * executions(loops) /
                              (hoisted ? loop(tile_).trips() : 1);
    if (is_vector(loops)) {
      const int64_t width = loop(lanes_).loop()->width;
      const int64_t parts = target.gpu ? width : ceil_div(width, target.lanes(expr->type));
      work_.vector_operations += operations * static_cast<double>(parts);
    } else {
      work_.scalar_operations += operations;
    }
    return counted_[expr.get()] = loops;
  }

  /// An accumulator is read and written in every iteration of the loop round the tile.
  void count_chain(const Touch& place) {
    const bool folds = std::ranges::any_of(statement_.touches, [&](const Touch& other) {
      return other.kind == Touch::Kind::Read && other.buffer == place.buffer;
    });
    if (!folds || tile_ == path_.size() || stride(place, tile_) != 0) return;
    work_.chain = std::max(work_.chain, runs() / distinct(moving(place)));
  }

  /// What a loop updates in place, the code generator loads before it and stores after it.
  bool stays_loaded(const Touch& touch) const {
    return written_.contains(touch.buffer) && stride(touch, tile_) == 0;
  }

  void count_access(const Touch& touch) {
    const LoopSet loops = moving(touch);
    const double count = executions(loops) / (stays_loaded(touch) ? loop(tile_).trips() : 1);
    if (touch.kind == Touch::Kind::Hint) {
      work_.prefetches += count;
      return;
    }
    (touch.kind == Touch::Kind::Read ? work_.loads : work_.stores) += count;
    if (!is_vector(loops)) return;

    const RunTree& lanes = loop(lanes_);
    work_.masked += count * lanes.partial_vectors / lanes.children.front().runs;
    if (stride(touch, lanes_) <= group()) return;
    const auto width = static_cast<double>(lanes.loop()->width);
    const bool transposes = work_.operations() == 0;
    work_.scattered += count * (transposes ? std::log2(width) : 2 * width);
  }

  /// The lanes that load together are the threads along x.
  void count_gpu_access(const Touch& touch) {
    const Buffer& buffer = function_.buffer(touch.buffer);
    const LoopSet loops = moving(touch);
    const double count = executions(loops);
    (touch.kind == Touch::Kind::Read ? work_.loads : work_.stores) += count;

    const double word =
        static_cast<double>(touch.elements) * (is_vector(loops) ? loop(lanes_).trips() : 1);
    const auto threads = std::ranges::find_if(path_, [](const RunTree* tree) {
      return tree->loop()->kind == LoopKind::Thread && tree->loop()->dimension == 0;
    });
    const double apart = threads == path_.end() ? 0 : touch.strides[threads - path_.begin()] / word;
    if (buffer.memory == Memory::Shared) {
      const auto conflicts = static_cast<double>(std::gcd(std::llround(apart), kSharedBanks));
      work_.shared_words += count * (apart < 1 ? 1 : conflicts * word * buffer.type.bytes() / 4);
    } else if (apart > 1) {
      work_.scattered += count * (std::min(apart, 8.0) - 1);
    }
  }

  void count_intrinsic(const Intrinsic& intrinsic) {
    if (intrinsic.kind == Intrinsic::Kind::Barrier) work_.barriers += statement_.runs;
    if (intrinsic.kind == Intrinsic::Kind::Shuffle) work_.shared_words += statement_.runs;
    if (intrinsic.kind == Intrinsic::Kind::MultiplyMatrices) {
      work_.vector_operations += kMatrixOperations * statement_.runs;
    }
  }

  const Function& function_;
  const RegisterBuffers& registers_;
  const RunTree& statement_;
  const Path& path_;
  LoopWork& work_;
  size_t tile_ = 0;             ///< How many of the innermost loops are unrolled or vector loops.
  size_t lanes_ = 0;            ///< Where the vector loop is among them, if there is one.
  std::set<TensorId> written_;  ///< In the loop round the tile.
  std::map<const ExprNode*, LoopSet> counted_;
};

/// A loop's work while its statements are being counted.
struct Tally {
  const RunTree* loop = nullptr;
  LoopWork work;
  std::set<TensorId> held;  ///< The buffers in registers that it uses.
  double operands = 0;
};

double busy_share(const Path& path, int threads) {
  for (const RunTree* tree : path) {
    if (tree->loop()->kind != LoopKind::Parallel) continue;
    return static_cast<double>(tree->longest) /
           static_cast<double>(round_up(tree->longest, threads));
  }
  return 1.0 / threads;
}

Tally& tally_for(const Path& path, const Target& target, std::vector<Tally>& tallies) {
  const auto nearest = std::find_if(path.rbegin(), path.rend(), [](const RunTree* tree) {
    return !is_static(tree->loop()->kind);
  });
  const RunTree* loop = nearest == path.rend() ? nullptr : *nearest;
  const auto known = std::ranges::find(tallies, loop, &Tally::loop);
  if (known != tallies.end()) return *known;
  return tallies.emplace_back(loop, LoopWork{.runs = loop->runs,
                                             .iterations = loop->iterations,
                                             .unroll = static_cast<double>(loop->loop()->width),
                                             .busy = busy_share(path, target.threads)});
}

LaunchShape shape_of(const Launch& launch) {
  return {.name = launch.name,
          .blocks = (launch.grid[0] * launch.grid[1] * launch.grid[2]).as_constant().value_or(1),
          .threads = launch.block[0] * launch.block[1] * launch.block[2],
          .shared_bytes = launch.shared_bytes};
}

}  // namespace

RegisterBuffers register_buffers(const Function& function, const RunTree& tree,
                                 const Target& target) {
  RegisterBuffers found;
  std::set<TensorId> in_memory;
  Path path;
  walk(tree, path, [&](const RunTree& statement) {
    if (const auto* allocation = as<Allocate>(statement.stmt)) {
      const Buffer& buffer = function.buffer(allocation->buffer);
      if (target.gpu && buffer.memory != Memory::Private) return;
      found[allocation->buffer] = static_cast<double>(buffer.size.as_constant().value_or(1));
    }
    for (const Touch& touch : statement.touches) {
      if (target.gpu || !found.contains(touch.buffer)) continue;
      for (size_t depth = 0; depth < path.size(); ++depth) {
        const For& loop = *path[depth]->loop();
        if (touch.strides[depth] == 0) continue;
        if (!is_static(loop.kind)) in_memory.insert(touch.buffer);
        if (loop.kind != LoopKind::Vector) continue;
        const int64_t size = function.buffer(touch.buffer).size.as_constant().value_or(1);
        found[touch.buffer] =
            std::min(found[touch.buffer], static_cast<double>(ceil_div(size, loop.width)));
      }
    }
  });
  for (const TensorId buffer : in_memory) found.erase(buffer);
  return found;
}

const RunTree* count_instructions(const Function& function, const RunTree& tree,
                                  const RegisterBuffers& registers, const Target& target,
                                  Analysis& analysis) {
  std::vector<Tally> tallies{{.work = {.busy = 1.0 / target.threads}}};  // For what is in no loop.
  Path path;
  walk(tree, path, [&](const RunTree& statement) {
    const For* loop = statement.loop();
    if (loop != nullptr && loop->kind == LoopKind::Parallel) analysis.forks += statement.runs;
    if (const auto* launch = as<Launch>(statement.stmt)) {
      analysis.launches.push_back(shape_of(*launch));
    }
    if (statement.touches.empty() && as<Intrinsic>(statement.stmt) == nullptr) return;

    Tally& tally = tally_for(path, target, tallies);
    tally.work.launch = static_cast<int>(analysis.launches.size()) - 1;
    StatementCounter counter(function, registers, statement, path, tally.work);
    counter.count(target);
    tally.operands = std::max(tally.operands, counter.operand_registers());
    for (const Touch& touch : statement.touches) {
      if (registers.contains(touch.buffer)) tally.held.insert(touch.buffer);
    }
  });

  std::ranges::sort(tallies, std::greater{},
                    [](const Tally& tally) { return tally.work.instructions(); });
  for (Tally& tally : tallies) {
    tally.work.registers = tally.operands;
    for (const TensorId buffer : tally.held) tally.work.registers += registers.at(buffer);
    analysis.loops.push_back(tally.work);
  }
  return tallies.front().loop;
}

}  // namespace strop
