// What the Python extension needs beyond the C++ API. It is not installed, and may change at any
// time. The handles have no move, so that none is ever empty.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "strop/buffer.h"
#include "strop/error.h"
#include "strop/function.h"
#include "strop/kernel.h"
#include "strop/schedule.h"
#include "strop/target.h"

namespace strop::dsl::detail {

/// Seconds, from `90s`, `2m` or `1h30m`.
double parse_duration(std::string_view text, Where where = Where::current());

/// The whole function, as a database holds it, and back.
std::string to_text(const Function& function);
Function function_from_text(std::string_view text, Where where = Where::current());

/// The type itself if NumPy has it, or else float32, float64 or int64.
Type numpy_type(Type type);

/// Whether an array of the type `given` may stand for a tensor of the type `wanted`.
bool can_convert(Type given, Type wanted);

/// A cast copy of the array that `name` stands for. Throws Error if an element is out of range.
Buffer convert_values(const Buffer& values, Type type, const std::string& name,
                      Where where = Where::current());

/// Among the GPUs of its kind. 0 for a CPU.
int ordinal_of(const Target& target);

/// Calls `share(job, i)` for each i in [0, count), on any threads, and returns when all have.
/// Several callers may be in it at once.
using PoolRun = void (*)(void* pool, void (*share)(void* job, int index), void* job, int count);

/// Gives the parallel loops of every `Kernel` in this process to the caller's threads, in the place
/// of the library's own. Null takes them back.
void set_thread_pool(PoolRun run, void* pool = nullptr);

/// An argument, or just the address or the handle of a tensor.
using Slot = std::variant<void*, Argument>;
using ShapedCall = std::function<void(std::span<const Slot> slots, void* stream)>;

/// Checks a call's shapes and settles its sizes once, and runs nothing. The result is
/// `kernel.call_on` for arguments that differ from these only in addresses and numbers, for which
/// its caller vouches. It holds none of these.
ShapedCall fix_shapes(const Kernel& kernel, const std::vector<Argument>& arguments,
                      const Sizes& sizes, Where where = Where::current());

/// A function's best schedule for each shape that a database has, chosen as by `--schedule best`.
/// It reads the database once, and again for an export.
class Winners {
 public:
  /// There are none if the path is empty or the file is missing. Each schedule has `constants`
  /// marked.
  Winners(const Function& function, const Target& target, const std::string& database,
          const std::set<std::string>& constants = {}, Where where = Where::current());
  Winners(const Winners&) = default;
  Winners& operator=(const Winners&) = default;

  /// What the user should know of damaged and stale records.
  const std::vector<std::string>& notes() const;

  /// The id of the trial that won for just these sizes.
  std::optional<int64_t> trial(const Sizes& sizes) const;

  /// With these sizes fixed: their winner, else the nearest fitted to them, else the default.
  Schedule schedule(const Sizes& sizes, Where where = Where::current()) const;

  /// What an exported library runs at these sizes if they are not tuned. It leaves sizes symbolic,
  /// and so serves other shapes too.
  Schedule open_schedule(const Sizes& sizes, Where where = Where::current()) const;

 private:
  friend struct api::Access;
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

/// Writes the C library `name` under `directory`, with a function for each entry. Winners give what
/// `strop export` does, and a schedule what `Module::export_library` does.
void export_library(const std::vector<std::variant<Winners, Schedule>>& entries,
                    const Target& target, const std::string& directory, const std::string& name,
                    Where where = Where::current());

/// An exported library, loaded by its manifest. It is a copy, which a later export to the same
/// directory leaves alone, and it stays loaded while one of its kernels lives.
class Library {
 public:
  explicit Library(const std::string& directory, Where where = Where::current());
  Library(const Library&) = default;
  Library& operator=(const Library&) = default;

  const std::string& name() const;
  std::vector<Function> functions() const;

  /// The library's function for that kind of target: a CPU, CUDA or OpenCL. It picks its code by
  /// the sizes of each call, so the kernel has no source, and its `schedule` has no steps.
  Kernel kernel(std::string_view name, const Target& target = {},
                Where where = Where::current()) const;

  /// How many threads its CPU functions use, whatever their target says. Zero restores the default.
  void set_threads(int count) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl::detail
