// What an exported library is made from, and its code.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// A schedule that won for one shape and, on a processor, thread count.
struct TunedVariant {
  Sizes sizes;
  int threads = 1;
  Steps steps;
  double seconds = 0;
  std::string device;
};

/// A schedule for some of the sizes, which serves any value of the others.
struct OpenVariant {
  Sizes sizes;  ///< Those that it fixes. There may be none.
  Steps steps;
  Sizes tuned;      ///< The whole shape that the schedule was chosen for.
  int threads = 1;  ///< Likewise.
};

/// A function's schedules for one instruction set.
struct CpuCode {
  Isa isa;
  std::vector<TunedVariant> variants;
  Steps fallback;
  std::vector<OpenVariant> open_variants;
};

/// One C function of a library: `LIB_kernel`, `LIB_kernel_cuda` or `LIB_kernel_opencl`. If the
/// program has constant inputs it is `LIB_kernel_packed`, with functions that pack and free them.
struct LibraryKernel {
  Program program;  ///< With symbolic sizes.
  std::vector<TunedVariant> variants;
  Steps fallback;          ///< Legal for symbolic sizes. It serves those that no variant has.
  std::optional<Gpu> gpu;  ///< What the function runs on, if not on the processor.
  std::vector<OpenVariant> open_variants;  ///< They go before the fallback.
  std::optional<Isa> isa;                  ///< What those schedules are for, if not the library's.
  std::vector<CpuCode> other_cpus;         ///< A processor without `isa` takes the first it runs.
};

/// All that decides a library's bytes.
struct Library {
  std::string name;  ///< It prefixes every symbol.
  Isa isa;           ///< The widest. Its architecture is the library's, even if all runs on GPUs.
  std::vector<LibraryKernel> kernels;
};

/// The kernel's own schedules and then its `other_cpus`, each with just the extensions that the
/// program can use. A GPU's function has one, with the library's instruction set.
std::vector<CpuCode> cpu_codes(const LibraryKernel& kernel, const Library& library);

/// Those for which some function has code, widest first. None if all run on GPUs.
std::vector<Isa> instruction_sets(const Library& library);

/// The winners that a processor runs if it takes `code`, each with what it is compiled for. For a
/// shape with none of its own, it has those of the first of `codes` that it includes, unless that
/// is a baseline with narrower vectors.
std::vector<std::pair<Isa, const TunedVariant*>> winners_for(const CpuCode& code,
                                                             const std::vector<CpuCode>& codes);

struct LibraryBinaries {
  std::string shared;
  std::string archive;
};

/// Compiles and links. The names must have passed `check_names`.
LibraryBinaries build_library(const Library& library);

}  // namespace strop
