#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/codegen/gpu/helpers.h"
#include "core/target/gpu.h"

namespace strop::gpu_source {

/// All that differs between the two languages. Patterns are in fmt's syntax.
struct Dialect {
  std::string_view name;
  std::span<const Helper> helpers;  ///< Beside the common ones.

  std::string_view helper_prefix;
  /// Of the name, the block's threads, its extents x, y and z, and nothing or a comma and the
  /// number of blocks that must fit a multiprocessor.
  std::string_view kernel;
  std::array<std::string_view, 3> block_index;
  std::array<std::string_view, 3> thread_index;
  std::string_view barrier;

  std::string_view device_space;  ///< Before a type.
  std::string_view shared_space;
  std::string_view private_space;
  std::string_view restrict;
  std::string_view shared_in_file;    ///< Declares `shared_memory` once, of no particular size...
  std::string_view shared_in_kernel;  ///< ...or in each kernel, of its bytes.

  /// Of a count, a target and a source, which need only an element's alignment. Without it, a copy
  /// has to test the alignment.
  std::string_view unaligned_copy;
  std::string_view shuffle;  ///< Of a value and a mask.

  std::string_view int8;  ///< OpenCL's `char` is signed, and its built-ins take no `signed char`.
  std::string_view int64;
  std::string_view int64_suffix;
  std::string_view int128;  ///< If it is empty, a pair of words stands in.
  std::string_view enable_float64;
  std::string_view float32_suffix;  ///< Of math functions.
  /// Rounds a float64. NVRTC would move a product past a plain cast, and fuse the rounding away.
  std::string_view to_float32;
  std::string_view float32_to_bits;
  std::string_view bits_to_float32;
  std::string_view bits_to_float64;
};

Dialect dialect_of(GpuApi api);

}  // namespace strop::gpu_source
