// What running a plan needs of CUDA or of OpenCL.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "gpu.h"

/// The caller's stream or queue, for the length of one call.
struct StropQueue {
  void* handle;
  struct StropComplaint* complaint;

  // What `enter` finds out. Together, the first two say which module serves the queue.
  void* context;
  uint64_t identity;  ///< CUDA's number for the context, whose address may recur. OpenCL's device.
  bool out_of_order;
  bool captures;     ///< Its work goes into a graph, so waiting for it is an error.
  int capture_mode;  ///< The calling thread's, for `leave` to put back.
};

/// A plan's code and constants in one context.
struct StropModule {
  struct StropModule* next;
  void* context;
  uint64_t identity;
  pthread_mutex_t launching;  ///< For an API that keeps arguments in the function.
  void* code;
  void** functions;  ///< By launch.
  void** constants;  ///< By operand, and null for those of other kinds.
};

/// One launch, with its sizes known.
struct StropDispatch {
  const struct StropLaunch* launch;
  void* function;
  const int64_t* grid;
  void** values;  ///< The address of each argument.
  const size_t* widths;
};

/// Each `int` is a StropStatus. All but `unload` come between a successful `enter` and `leave`.
struct StropGpuApi {
  int (*enter)(struct StropQueue* queue);
  void (*leave)(const struct StropQueue* queue);

  /// Sets the module's code and functions. `unload` also frees a module that is partly loaded.
  int (*load)(const struct StropQueue* queue, const struct StropPlan* plan,
              struct StropModule* module);
  void (*unload)(const struct StropPlan* plan, const struct StropModule* module);

  // These keep to the queue's order. The copies wait, and `release` may.
  int (*allocate)(const struct StropQueue* queue, int64_t bytes, void** memory);
  void (*release)(const struct StropQueue* queue, void* memory);
  int (*clear)(const struct StropQueue* queue, void* memory, int64_t bytes);
  int (*write)(const struct StropQueue* queue, void* memory, const void* from, int64_t bytes);
  int (*read)(const struct StropQueue* queue, void* memory, void* to, int64_t bytes);
  int (*launch)(const struct StropQueue* queue, struct StropModule* module,
                const struct StropDispatch* dispatch);
};

/// Writes the queue's complaint, if it has one, and returns `status`.
__attribute__((format(printf, 3, 4))) int strop_complain(const struct StropQueue* queue, int status,
                                                         const char* format, ...);

/// Complains that the kernel cannot go into a graph, and returns a StropStatus.
int strop_refuse_capture(const struct StropQueue* queue, const char* reason);

/// Opens a library for good, and fills a struct of pointers to its functions, in the order of
/// `symbols`, which ends with null. Returns the library or the symbol that is missing, or null.
const char* strop_open_driver(const char* library, const char* const* symbols, void* functions);
