#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "strop/error.h"
#include "strop/function.h"
#include "strop/kernel.h"
#include "strop/schedule.h"
#include "strop/target.h"

namespace strop::dsl {

/// Functions of distinct names, compiled for one target. It is immutable, and cheap to copy.
class Module {
 public:
  /// A bare function gets symbolic sizes and the target's default schedule.
  using Entry = std::variant<Function, Schedule>;

  /// The target need not be one that this machine runs, unless a kernel is called.
  explicit Module(const std::vector<Entry>& entries, const Target& target = {},
                  Where where = Where::current());

  template <std::convertible_to<Entry> T>
  explicit Module(const std::vector<T>& entries, const Target& target = {},
                  Where where = Where::current())
      : Module(std::vector<Entry>(entries.begin(), entries.end()), target, where) {}

  // There is no move, so that a handle is never empty.
  Module(const Module&) = default;
  Module& operator=(const Module&) = default;

  const Target& target() const;
  std::vector<std::string> names() const;
  Kernel kernel(std::string_view name, Where where = Where::current()) const;

  /// Writes the C library `name` under `directory`, as `strop export` does. Its functions take any
  /// sizes: those that a schedule did not fix run the default schedule.
  void export_library(const std::string& directory, const std::string& name,
                      Where where = Where::current()) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
