#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/target/target.h"

namespace strop {

/// The StropKernel, or a GPU's plan, that was compiled for one shape and thread count.
struct SpecializedKernel {
  std::string symbol;
  Sizes sizes;  ///< It takes any value of those that are left out.
  int threads = 1;
  Sizes tuned;  ///< The whole shape that its schedule was chosen for.
};

/// All the kernels among which a call chooses on one kind of processor, or on a GPU.
struct KernelSet {
  Isa isa;  ///< What a processor needs to run them.
  std::vector<SpecializedKernel> specialized;
  std::string fallback;  ///< The symbol of the kernel for every other shape.
};

/// One way to pack a program's constant inputs, and the kernels that read what it makes.
struct Packer {
  std::string symbol;
  Index bytes;
  std::vector<std::string> kernels;
};

/// The functions that make and free the weights which an entry point takes.
struct WeightsInterface {
  std::string pack;
  std::string free;
  std::vector<Packer> packers;
  uint64_t tag = 0;  ///< Equal only for entry points that can read each other's weights.
};

/// A C function that takes the program's parameters, then its sizes, and returns a StropStatus.
struct EntryPoint {
  std::string symbol;
  Program program;
  std::vector<KernelSet> sets;  ///< A processor takes the first that it runs. A GPU has one.
  std::optional<GpuApi> api;    ///< If it runs on a GPU. It then takes a stream or queue last.
  std::optional<WeightsInterface> weights;  ///< It takes them first, and no constant input.
};

/// The functions that a library shows.
struct LibraryInterface {
  std::vector<EntryPoint> entry_points;
  std::string set_threads;
  std::string set_thread_pool;
  std::string error_string;
  std::map<std::string, std::string> plans;  ///< The object of each GPU kernel, by symbol.
};

/// An object file with these functions, the plans and a private copy of the runtime. Each entry
/// point checks its arguments, then calls one kernel of this processor's set. This code runs on
/// every processor of the architecture of `isa`. Throws InputError if a name is the C library's, or
/// if this build cannot export for that architecture.
std::string emit_entry_points(const LibraryInterface& interface, const Isa& isa);

}  // namespace strop
