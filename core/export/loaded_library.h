// An exported library in this process, called by what its manifest says of it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/export/c_api.h"

namespace strop {

/// A private copy of a shared library. The dynamic loader knows libraries by their paths, so it
/// would answer a path that was exported to twice with the first code. Copies share it.
class LoadedLibrary {
 public:
  /// Throws InputError if the file cannot be read or loaded, or if it is not the one whose sum a
  /// manifest `recorded`: the loader crashes on a file that is cut short, and a call on other
  /// types.
  explicit LoadedLibrary(const std::string& path, const std::string& recorded = "");

  /// Throws InputError if it has no such symbol.
  void* symbol(const std::string& name) const;

 private:
  struct Handle;
  std::shared_ptr<const Handle> handle_;
};

/// One C function of a library, which it keeps loaded. Any thread may call it.
/// `arguments` has an address for each parameter, scalars included, and `sizes` each size symbol's.
class ExportedFunction {
 public:
  using Weights = std::shared_ptr<void>;

  ExportedFunction(const LoadedLibrary& library, const LibraryNames& names,
                   const LibraryKernel& kernel);

  /// Returns a StropStatus. `queue` is for a GPU's function, and `weights` for one that takes them.
  int operator()(std::span<void* const> arguments, std::span<const int64_t> sizes,
                 void* queue = nullptr, void* weights = nullptr) const;

  /// For one that takes weights. It reads only the constant inputs and the sizes in their shapes.
  /// Throws Error if the library refuses them.
  Weights pack(std::span<void* const> arguments, std::span<const int64_t> sizes) const;

  /// The same, but it returns a StropStatus.
  int try_pack(std::span<void* const> arguments, std::span<const int64_t> sizes,
               Weights& weights) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop
