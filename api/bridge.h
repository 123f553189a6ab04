// Between the public types, `strop::dsl::X`, and the compiler's, `strop::X`.
// Only `strop::dsl` is exported, so whatever the sources here share goes in `strop::api`.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/compile/device.h"
#include "core/ir/array.h"
#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/support/error.h"
#include "core/target/target.h"
#include "strop/buffer.h"
#include "strop/error.h"
#include "strop/function.h"
#include "strop/kernel.h"
#include "strop/schedule.h"
#include "strop/target.h"
#include "strop/type.h"

namespace strop {
struct LibraryKernel;
}

namespace strop::dsl::detail {
class Winners;
}

namespace strop::api {

class Executable;

/// Runs `body`, and turns what the compiler throws into a `dsl::Error` at `where`. Anything else,
/// as from a user's callback or a nested call, passes through.
template <typename Body>
decltype(auto) guarded(dsl::Where where, Body&& body) {
  try {
    return std::forward<Body>(body)();
  } catch (const InternalError& fault) {
    throw dsl::Error(std::string("a fault in Strop itself: ") + fault.what(), where);
  } catch (const Error& error) {
    throw dsl::Error(error.what(), where);
  }
}

Type to_internal(dsl::Type type);

/// Takes any type, also those of over 64 bits that only an expression can have.
dsl::Type to_public(Type type);

/// Throws dsl::Error if no buffer can have that type and shape.
int64_t count_elements(dsl::Type type, const std::vector<int64_t>& shape, dsl::Where where);

Array to_internal(const dsl::Buffer& buffer);  ///< A copy.
dsl::Buffer to_public(const Array& array);     ///< A copy.

const Program& to_internal(const dsl::Function& function);
dsl::Function to_public(Program program);  ///< It must pass `verify`.

const Target& to_internal(const dsl::Target& target);

/// The friend of the public classes.
struct Access {
  static dsl::Type type(Type type);
  static const Program& program(const dsl::Function& function);
  static dsl::Function function(Program program);
  static const Target& target(const dsl::Target& target);
  static const auto& value(const dsl::Argument& argument) { return argument.value_; }
  static const Steps& steps(const dsl::Schedule& schedule);
  static const std::set<std::string>& constants(const dsl::Schedule& schedule);

  /// The most that an export may use: the instruction set, if the target's name gave one.
  static std::optional<Isa> ceiling(const dsl::Target& target);

  static LibraryKernel library_kernel(const dsl::detail::Winners& winners);

  static const auto& impl(const dsl::Kernel& kernel) { return kernel.impl_; }

  /// A kernel whose code was compiled elsewhere.
  static dsl::Kernel kernel(const dsl::Function& function, const dsl::Target& target,
                            std::shared_ptr<const Executable> code);

  /// Throws InputError, with what is missing, unless this machine runs the target's code.
  static void require_available(const dsl::Target& target);

  /// Opened on first use, and the same object for copies of a target. Throws InputError if the
  /// target is no GPU, or is not available.
  static const Device& device(const dsl::Target& target);

  /// `make_steps` is given the function with those sizes. Its steps are blamed on `where`.
  static dsl::Schedule schedule(const dsl::Function& function, const Sizes& sizes, dsl::Where where,
                                const std::function<Steps(const Program&)>& make_steps);
};

}  // namespace strop::api
