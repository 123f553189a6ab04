#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strop/error.h"
#include "strop/function.h"
#include "strop/target.h"

namespace strop::dsl {

struct ShareOptions {
  int64_t pad = 0;          ///< Elements after each row.
  int64_t buffers = 0;      ///< With several, the copies run ahead of the loop.
  bool transposed = false;  ///< Swaps the last two dimensions.
};

/// A function, the sizes that are fixed at build time, and the steps that say how its loops run.
///
/// It is immutable: each step gives a new schedule. A step that cannot be applied throws Error at
/// once. One that proves illegal beside the others throws from `check`, or when a module is built,
/// and the error is still at the step's own line.
class [[nodiscard]] Schedule {
 public:
  /// No steps: a plain loop nest for each stage. Sizes that are not given stay symbolic.
  static Schedule naive(const Function& function, const Sizes& sizes = {},
                        Where where = Where::current());

  /// The untuned guess for the target.
  static Schedule default_for(const Function& function, const Target& target = {},
                              const Sizes& sizes = {}, Where where = Where::current());

  /// A legal schedule that is drawn by the seed, as `strop verify` does. It is for tests, not
  /// speed.
  static Schedule random(const Function& function, uint64_t seed, const Target& target = {},
                         const Sizes& sizes = {}, Where where = Where::current());

  /// Reads what `to_string` and `strop show` write.
  static Schedule parse(const Function& function, std::string_view text, const Sizes& sizes = {},
                        Where where = Where::current());

  // There is no move, so that a handle is never empty.
  Schedule(const Schedule&) = default;
  Schedule& operator=(const Schedule&) = default;

  const Function& function() const;
  const Sizes& sizes() const;

  /// The stages that are left, producers first. Each goes by the name of its tensor.
  std::vector<std::string> stages() const;

  /// Picks the stage that `loops` and the steps after this act on. At first it is the last one.
  Schedule on(std::string stage, Where where = Where::current()) const;

  /// The stage's loops, outermost first.
  std::vector<std::string> loops(Where where = Where::current()) const;

  // The steps, as docs/schedules.md describes them.
  Schedule split(std::string loop, int64_t factor, std::string outer, std::string inner,
                 Where where = Where::current()) const;
  Schedule fuse(std::string outer, std::string inner, std::string fused,
                Where where = Where::current()) const;
  Schedule reorder(std::vector<std::string> loops, Where where = Where::current()) const;
  Schedule vectorize(std::string loop, Where where = Where::current()) const;
  /// A factor of 0 writes out the whole loop.
  Schedule unroll(std::string loop, int64_t factor = 0, Where where = Where::current()) const;
  Schedule parallel(std::string loop, Where where = Where::current()) const;
  Schedule compute_inline(Where where = Where::current()) const;
  Schedule compute_at(std::string consumer, std::string loop, Where where = Where::current()) const;
  Schedule accumulate_at(std::string loop, Where where = Where::current()) const;
  Schedule pack(std::string tensor, std::string loop, Where where = Where::current()) const;
  Schedule layout(std::string tensor, Where where = Where::current()) const;
  Schedule rfactor(std::string axis, int64_t factor, std::string partial,
                   Where where = Where::current()) const;
  Schedule prefetch(std::string tensor, std::string loop, std::string ahead, int64_t distance,
                    Where where = Where::current()) const;
  /// `index` is one of `blockIdx.x` to `threadIdx.z`.
  Schedule bind(std::string loop, std::string index, Where where = Where::current()) const;
  Schedule share(std::string tensor, std::string loop, const ShareOptions& options = {},
                 Where where = Where::current()) const;
  Schedule tensorize(std::string rows, std::string columns, std::string depth,
                     Where where = Where::current()) const;

  /// Marks these inputs, and no others, as constant. A CPU module's library then has a function
  /// that packs them once, and one that takes the result. `Kernel::bind` packs them too.
  Schedule with_constants(std::set<std::string> inputs, Where where = Where::current()) const;

  /// Throws Error unless the steps are legal as a whole.
  void check() const;

 private:
  friend struct api::Access;
  struct Impl;
  explicit Schedule(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

/// The text form of the steps.
std::string to_string(const Schedule& schedule);
std::ostream& operator<<(std::ostream& stream, const Schedule& schedule);

}  // namespace strop::dsl
