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
    case STROP_SIZE_MISMATCH: return "with these sizes the kernel would read out of bounds";
    case STROP_OUT_OF_MEMORY: return "out of memory";
    case STROP_UNSUPPORTED_CPU: return "this processor lacks instructions that the library uses";
    case STROP_OUT_OF_RANGE:
      return "a subscript that is checked as the kernel runs is out of range";
    default: return "unknown error code";
  }
}
