#include "search/variants/open_variants.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/ir/sizes_text.h"
#include "core/lower/lower.h"
#include "core/schedule/regions.h"
#include "core/schedule/schedule.h"
#include "core/target/program_isa.h"
#include "search/space/contraction.h"
#include "search/space/sketch.h"
#include "search/variants/even_blocks.h"

namespace strop {
namespace {

// Each variant takes time to compile, and perhaps a copy of the weights.
constexpr size_t kMostOfAFamily = 8;
constexpr size_t kMostForAnySizes = 4;
constexpr double kLeastDistance = 2;

/// Below this size a winner tends to exploit its shape, as by not packing, and to be slow far above
/// it.
constexpr int64_t kLeastTypicalSize = 64;

/// Further off, a winner is a worse guess than a default schedule that knows the real sizes.
constexpr double kMostDistance = 4;

/// A product with fewer rows or columns than this fits one register tile.
constexpr int64_t kTallTile = 8;

/// What the default schedule takes a symbolic size for.
constexpr int64_t kAssumedSize = 1024;

using Names = std::set<std::string>;
using Winners = std::vector<const TunedVariant*>;

/// The product of each size's ratio, as an exported function measures it.
double distance(const Sizes& a, const Sizes& b) {
  double product = 1;
  for (const auto& [name, value] : a) {
    const auto x = static_cast<double>(std::max<int64_t>(value, 1));
    const auto y = static_cast<double>(std::max<int64_t>(b.at(name), 1));
    product *= std::max(x, y) / std::min(x, y);
  }
  return product;
}

Names differing(const Sizes& a, const Sizes& b) {
  Names names;
  for (const auto& [name, value] : a) {
    if (b.at(name) != value) names.insert(name);
  }
  return names;
}

/// The sizes in which a shape's neighbours differ from it. Where some make a series of three or
/// more, a lone neighbour in another direction counts as unrelated.
Names varying_sizes(const Sizes& shape, const std::set<Sizes>& shapes) {
  std::map<Names, int> counts;
  for (const Sizes& other : shapes) {
    if (other != shape) ++counts[differing(shape, other)];
  }
  Names in_series;
  Names in_pairs;
  for (const auto& [names, count] : counts) {
    const auto is_closer = [&](const auto& other) {
      return other.first != names && std::ranges::includes(names, other.first);
    };
    if (std::ranges::any_of(counts, is_closer)) continue;
    (count > 1 ? in_series : in_pairs).insert(names.begin(), names.end());
  }
  return in_series.empty() ? in_pairs : in_series;
}

/// The sizes that the shape's family keeps constant: those of packed weights, or else those that
/// its neighbours share. None if it is alone.
Sizes shared_sizes(const Program& program, const Sizes& shape, const std::set<Sizes>& shapes) {
  Sizes shared;
  for (const Var size : program.sizes) {
    const std::string& name = program.name_of(size);
    if (shapes_constant_input(program, size)) shared[name] = shape.at(name);
  }
  if (!shared.empty() || shapes.size() == 1) return shared;
  shared = shape;
  for (const std::string& name : varying_sizes(shape, shapes)) shared.erase(name);
  return shared;
}

/// The largest winner, and then always the one that is furthest from those taken.
Winners spread_out(const Program& program, const Winners& winners, size_t most) {
  Winners taken{std::ranges::max(winners, {}, [&](const TunedVariant* winner) {
    const Work work = count_work(specialize(program, winner->sizes));
    return std::pair(work.operations, work.bytes);
  })};
  const auto gap = [&](const TunedVariant* winner) {
    const auto to = [&](const TunedVariant* other) {
      return distance(winner->sizes, other->sizes);
    };
    return to(std::ranges::min(taken, {}, to));
  };
  while (taken.size() < most) {
    const TunedVariant* furthest = std::ranges::max(winners, {}, gap);
    if (gap(furthest) < kLeastDistance) break;
    taken.push_back(furthest);
  }
  return taken;
}

/// Whether it counts the rows or the columns of a matrix product. A schedule for just one of them
/// has no tile in that direction, and would read the other operand anew for each.
bool spans_tiles(const Program& program, Var size) {
  return std::ranges::any_of(program.stages, [&](const Stage& stage) {
    const std::optional<Contraction> shape = as_contraction(program, stage);
    return shape && shape->row &&
           (shape->row->extent.uses(size) || shape->column.extent.uses(size));
  });
}

/// A tile that was cut short to fit its shape makes several passes over the other operand for just
/// a few more rows. A taller one serves both, so it stands in if its winner is near.
Winners without_short_tiles(const Program& program, const Winners& winners, const Sizes& shared) {
  const auto least_side = [&](const TunedVariant* winner) {
    int64_t least = kTallTile;
    for (const Var size : program.sizes) {
      const std::string& name = program.name_of(size);
      if (!shared.contains(name) && spans_tiles(program, size)) {
        least = std::min(least, winner->sizes.at(name));
      }
    }
    return least;
  };
  Winners kept = winners;
  std::erase_if(kept, [&](const TunedVariant* winner) {
    const int64_t side = least_side(winner);
    return side > 1 && side < kTallTile &&
           std::ranges::any_of(
               winners,
               [&](const TunedVariant* other) {
                 return distance(winner->sizes, other->sizes) <= kTallTile &&
                        least_side(other) == kTallTile;
               });
  });
  return kept;
}

/// Whether the loop's counter is divided by something that is not a constant.
bool is_divided_by_a_size(const Index& index, Var loop) {
  return std::ranges::any_of(index.terms(), [&](const Index::Term& term) {
    const Atom& atom = term.atom;
    if (atom.is_variable()) return false;
    const bool divides = atom.kind == Atom::Kind::Quotient || atom.kind == Atom::Kind::Remainder;
    return (divides && atom.left().uses(loop) && !atom.right().as_constant()) ||
           is_divided_by_a_size(atom.left(), loop) || is_divided_by_a_size(atom.right(), loop);
  });
}

/// Whether a reduction's tile spans fused axes of symbolic lengths. Each row or lane would take
/// divisions of its own, which are slow to run and far slower to compile.
bool divides_in_tiles(const Schedule& schedule) {
  const Placements placements = infer_regions(schedule, nonempty_facts(schedule.program));
  for (const Stage& stage : schedule.program.stages) {
    if (!stage.reduction) continue;
    for (const auto& [axis, value] : placements.at(stage.id()).domain.axis_values()) {
      for (const Loop& loop : schedule.nests.at(stage.id()).loops) {
        if (loop.is_static() && is_divided_by_a_size(value, loop.var)) return true;
      }
    }
  }
  return false;
}

/// A GPU also needs the sizes of its blocks and of its shared memory to be constant.
bool suits(const Program& program, const Steps& steps, const Target& target) {
  if (target.gpu) return can_lower(program, steps, target);
  try {
    return !divides_in_tiles(make_schedule(program, steps));
  } catch (const InputError&) {
    return false;
  }
}

/// Leaves open what it can of the sizes that are not `shared`.
OpenVariant open_up(const Program& program, const TunedVariant& winner, const Sizes& shared,
                    const Target& target) {
  Sizes fixed = winner.sizes;
  for (const Var size : program.sizes) {
    const std::string& name = program.name_of(size);
    if (shared.contains(name) || (fixed.at(name) == 1 && spans_tiles(program, size))) continue;
    Sizes fewer = fixed;
    fewer.erase(name);
    if (suits(specialize(program, fewer), winner.steps, target)) fixed = std::move(fewer);
  }
  OpenVariant variant{fixed, winner.steps, winner.sizes, winner.threads};
  if (fixed != winner.sizes) {
    variant.steps =
        with_even_blocks(winner.steps, specialize(program, fixed), winner.sizes, winner.threads);
  }
  return variant;
}

Steps open_default(const Program& program, const Sizes& fixed, const Target& target) {
  Sizes assumed;
  for (const Var size : program.sizes) assumed[program.name_of(size)] = kAssumedSize;
  const Program open = specialize(program, fixed);
  return with_even_blocks(default_schedule(open, target), open, assumed, target.threads);
}

/// The nearest shape whose open sizes are all typical.
Sizes raised(Sizes shape, const Sizes& fixed) {
  for (auto& [name, value] : shape) {
    if (!fixed.contains(name)) value = std::max(value, kLeastTypicalSize);
  }
  return shape;
}

/// For winners with one thread count and the same `shared` sizes. If all are small, the default
/// schedule joins them, for the sizes above.
std::vector<OpenVariant> open_family(const Program& program, const Winners& winners,
                                     const Sizes& shared, Target target) {
  std::vector<OpenVariant> family;
  const Winners taken = spread_out(program, without_short_tiles(program, winners, shared),
                                   shared.empty() ? kMostForAnySizes : kMostOfAFamily);
  const TunedVariant& largest = *taken.front();
  target.threads = largest.threads;
  for (const TunedVariant* winner : taken) {
    OpenVariant variant = open_up(program, *winner, shared, target);
    if (variant.sizes != variant.tuned) family.push_back(std::move(variant));
  }
  if (std::ranges::none_of(family, [&](const OpenVariant& variant) {
        return variant.sizes == shared && variant.tuned == raised(variant.tuned, shared);
      })) {
    family.push_back({shared, open_default(program, shared, target), raised(largest.sizes, shared),
                      largest.threads});
  }
  return family;
}

bool is_empty_shape(const Sizes& shape) {
  return std::ranges::any_of(shape, [](const auto& size) { return size.second == 0; });
}

}  // namespace

void open_sizes(LibraryKernel& kernel, const Target& target) {
  const Program& program = kernel.program;
  Target own = target;
  if (kernel.gpu) own.gpu = kernel.gpu;
  own.isa = isa_for(program, own.isa);

  std::set<Sizes> shapes;
  for (const TunedVariant& winner : kernel.variants) {
    size_values(program, winner.sizes);  // Names any that are missing.
    if (!is_empty_shape(winner.sizes)) shapes.insert(winner.sizes);
  }
  std::map<std::pair<Sizes, int>, Winners> families;
  for (const TunedVariant& winner : kernel.variants) {
    if (!shapes.contains(winner.sizes)) continue;
    for (const Sizes& shared : std::set{Sizes{}, shared_sizes(program, winner.sizes, shapes)}) {
      if (shared != winner.sizes) families[{shared, winner.threads}].push_back(&winner);
    }
  }

  std::vector<OpenVariant>& variants = kernel.open_variants;
  variants.clear();
  for (const auto& [key, winners] : families) {
    for (OpenVariant& variant : open_family(program, winners, key.first, own)) {
      // A size that had to stay fixed can make it the twin of another family's.
      if (std::ranges::none_of(variants, [&](const OpenVariant& other) {
            return std::tie(other.sizes, other.tuned, other.threads) ==
                   std::tie(variant.sizes, variant.tuned, variant.threads);
          })) {
        variants.push_back(std::move(variant));
      }
    }
  }

  // No call gets past the variants for any sizes, so the fallback need not be more code.
  const auto general = std::ranges::find(variants, Sizes{}, &OpenVariant::sizes);
  kernel.fallback = general != variants.end() ? general->steps : open_default(program, {}, own);
}

const OpenVariant* nearest_open_variant(const LibraryKernel& kernel, const Sizes& sizes,
                                        int threads) {
  const auto rank = [&](const OpenVariant& variant) {
    return std::tuple(-std::ssize(variant.sizes), variant.sizes,
                      std::abs(variant.threads - threads), -variant.threads,
                      distance(variant.tuned, sizes));
  };
  const OpenVariant* nearest = nullptr;
  for (const OpenVariant& variant : kernel.open_variants) {
    if (!std::ranges::includes(sizes, variant.sizes)) continue;
    if (nearest == nullptr || rank(variant) < rank(*nearest) ||
        (rank(variant) == rank(*nearest) && variant.tuned > nearest->tuned)) {
      nearest = &variant;
    }
  }
  return nearest;
}

std::vector<std::string> describe_open_variants(const LibraryKernel& kernel) {
  const Program& program = kernel.program;
  const std::vector<std::string> order = size_names(program);
  std::vector<std::string> lines;
  for (const OpenVariant& variant : kernel.open_variants) {
    const bool is_winner = std::ranges::any_of(kernel.variants, [&](const TunedVariant& winner) {
      return winner.sizes == variant.tuned && winner.threads == variant.threads;
    });
    lines.push_back(fmt::format(
        "`{}` serves sizes near {}{} with {}", program.name, format_sizes(variant.tuned, order),
        variant.sizes.empty() ? "" : " that have " + format_sizes(variant.sizes, order),
        is_winner ? "the schedule tuned there" : "the default schedule"));
  }
  if (lines.empty()) {
    lines.push_back(fmt::format("`{}` serves other sizes with the default schedule", program.name));
  }
  return lines;
}

Steps nearest_schedule(const Program& program, const std::vector<TunedVariant>& variants,
                       const Sizes& sizes, const Target& target) {
  size_values(program, sizes);  // Names any that are missing.
  const Program sized = specialize(program, sizes);
  Winners winners;
  for (const TunedVariant& winner : variants) {
    if (!is_empty_shape(winner.sizes) && distance(winner.sizes, sizes) <= kMostDistance) {
      winners.push_back(&winner);
    }
  }
  std::ranges::sort(winners, {}, [&](const TunedVariant* winner) {
    return std::tuple(std::abs(winner->threads - target.threads), distance(winner->sizes, sizes),
                      winner);
  });
  for (const TunedVariant* winner : winners) {
    Sizes shared = sizes;
    for (const std::string& name : differing(sizes, winner->sizes)) shared.erase(name);
    const OpenVariant variant = open_up(program, *winner, shared, target);
    if (variant.sizes == shared && suits(sized, variant.steps, target)) return variant.steps;
  }
  return default_schedule(sized, target);
}

}  // namespace strop
