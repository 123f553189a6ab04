#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "strop/target.h"

namespace strop::api {

/// The machine code behind a `dsl::Kernel`. It takes an address for each parameter and a value for
/// each size symbol, which the caller has checked.
class Executable {
 public:
  virtual ~Executable() = default;

  /// Returns a StropStatus. On a GPU, a null stream is the target's.
  virtual int run(std::span<void* const> arguments, std::span<const int64_t> sizes,
                  void* stream) const = 0;

  /// Describes a status that `run` has just returned to this thread.
  virtual std::string describe(int status) const;

  /// The same code with those inputs packed, or null if it has no use for that. It reads only their
  /// addresses and the sizes in their shapes.
  virtual std::shared_ptr<const Executable> packed(const std::set<std::string>& inputs,
                                                   std::span<void* const> arguments,
                                                   std::span<const int64_t> sizes) const;
};

/// The target must be available.
std::shared_ptr<const Executable> compile(const Program& program, const Steps& steps,
                                          const dsl::Target& target);

}  // namespace strop::api
