// The contract between generated code and the runtime that it is given.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What a kernel returns. Exported libraries publish these numbers.
enum StropStatus {
  STROP_OK = 0,
  STROP_NULL_POINTER = 1,   ///< A tensor that has elements is null.
  STROP_BAD_SIZE = 2,       ///< A size is negative, or a tensor too large to address.
  STROP_SIZE_MISMATCH = 3,  ///< With these sizes the kernel would read out of bounds.
  STROP_OUT_OF_MEMORY = 4,
  STROP_UNSUPPORTED_CPU = 5,  ///< This processor lacks the instructions of the library.
  STROP_OUT_OF_RANGE = 6,     ///< A subscript that is checked as the kernel runs left its tensor.
  STROP_NO_DEVICE = 7,        ///< There is no GPU driver or device, or the queue is not one's.
  STROP_UNSUPPORTED_GPU = 8,  ///< The device refuses the code, or lacks what its blocks need.
  STROP_GRID_TOO_LARGE = 9,   ///< These sizes need more blocks than a launch can have.
  STROP_DEVICE_ERROR = 10,    ///< Any other failure of the driver. The context may be lost.
  STROP_WRONG_WEIGHTS = 11,   ///< They were packed for other sizes, or by another function.
};

/// Runs the iterations [begin, end) of a parallel loop, and returns a StropStatus.
typedef int (*StropTask)(void* closure, int64_t begin, int64_t end);

/// Generated code reads these fields by position.
struct StropRuntime {
  /// Covers [0, count) with calls of `task`. Returns STROP_OK or a status that one of them gave.
  int (*parallel_for)(StropTask task, void* closure, int64_t count);
  /// Scratch memory aligned to 64 bytes, or null. The same thread releases it, latest first.
  void* (*acquire)(int64_t bytes);
  void (*release)(void* memory);
};

/// `arguments` has a pointer for each parameter of the program, scalars included, and `sizes` a
/// value for each size symbol. A kernel does not look at the sizes that it was specialized for.
/// If it has constant inputs, it reads `packed` in their place, which its packer has filled.
typedef int (*StropKernel)(void* const* arguments, const int64_t* sizes,
                           const struct StropRuntime* runtime, void* packed);

#ifdef __cplusplus
}
#endif
