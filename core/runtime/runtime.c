#include "runtime.h"

#include "internal.h"

const struct StropRuntime* strop_runtime(void) {
  static const struct StropRuntime runtime = {strop_parallel_for, strop_acquire, strop_release};
  return &runtime;
}

const char* strop_error_string(int status) {
  switch (status) {
    case STROP_OK: return "success";
    case STROP_NULL_POINTER: return "a tensor that has elements is a null pointer";
    case STROP_BAD_SIZE: return "a size is negative, or a tensor is too large to address";
    case STROP_SIZE_MISMATCH:
      return "with these sizes the kernel would read out of bounds, or an index would wrap";
    case STROP_OUT_OF_MEMORY: return "out of memory";
    case STROP_UNSUPPORTED_CPU: return "this processor lacks instructions that the library uses";
    case STROP_OUT_OF_RANGE:
      return "a subscript that is checked as the kernel runs is out of range";
    case STROP_NO_DEVICE: return "there is no GPU driver or device, or the queue is not valid";
    case STROP_UNSUPPORTED_GPU: return "this GPU or its driver cannot run the kernel's code";
    case STROP_GRID_TOO_LARGE: return "these sizes need more blocks than a GPU launch can have";
    case STROP_DEVICE_ERROR: return "the GPU's driver reported an error";
    case STROP_WRONG_WEIGHTS: return "the weights were packed for other sizes or another function";
    default: return "unknown error code";
  }
}
