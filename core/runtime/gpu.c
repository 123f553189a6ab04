#include "gpu.h"

#include <stdlib.h>

#include "gpu_api.h"

/// One call of a kernel. The arrays are by operand.
struct Call {
  const struct StropGpuApi* api;
  const struct StropPlan* plan;
  struct StropQueue queue;
  struct StropModule* module;
  void* const* arguments;
  const int64_t* sizes;
  const int64_t* bytes;
  void** allocated;
};

static const struct StropOperand* operand_at(const struct Call* call, int64_t number) {
  const struct StropOperand* operands = strop_part(call->plan, call->plan->operands);
  return &operands[number];
}

static void free_module(const struct StropGpuApi* api, const struct StropPlan* plan,
                        struct StropModule* module) {
  api->unload(plan, module);
  pthread_mutex_destroy(&module->launching);
  free(module);
}

static int upload_constants(const struct Call* call, struct StropModule* module) {
  int status = STROP_OK;
  for (int64_t i = 0; i < call->plan->operands.count && status == STROP_OK; ++i) {
    const struct StropPart contents = operand_at(call, i)->contents;
    if (contents.count == 0) continue;
    status = call->api->allocate(&call->queue, contents.count, &module->constants[i]);
    if (status != STROP_OK) break;
    status = call->api->write(&call->queue, module->constants[i], strop_part(call->plan, contents),
                              contents.count);
  }
  return status;
}

static bool has_constants(const struct Call* call) {
  for (int64_t i = 0; i < call->plan->operands.count; ++i) {
    if (operand_at(call, i)->contents.count != 0) return true;
  }
  return false;
}

static int add_module(struct Call* call, struct StropGpuKernel* kernel) {
  if (call->queue.captures && has_constants(call)) {
    return strop_refuse_capture(&call->queue,
                                "its first call uploads constants, so make one before");
  }
  const struct StropPlan* plan = call->plan;
  const int64_t handles = plan->launches.count + plan->operands.count;
  struct StropModule* module = calloc(1, sizeof *module + (handles * sizeof(void*)));
  if (module == NULL) return STROP_OUT_OF_MEMORY;
  module->next = kernel->modules;
  module->context = call->queue.context;
  module->identity = call->queue.identity;
  module->functions = (void**)(module + 1);
  module->constants = module->functions + plan->launches.count;
  pthread_mutex_init(&module->launching, NULL);

  int status = call->api->load(&call->queue, plan, module);
  if (status == STROP_OK) status = upload_constants(call, module);
  if (status != STROP_OK) {
    free_module(call->api, plan, module);
    return status;
  }
  call->module = module;
  __atomic_store_n(&kernel->modules, module, __ATOMIC_RELEASE);
  return STROP_OK;
}

static bool find_module(struct Call* call, struct StropGpuKernel* kernel) {
  struct StropModule* module = __atomic_load_n(&kernel->modules, __ATOMIC_ACQUIRE);
  while (module != NULL &&
         (module->context != call->queue.context || module->identity != call->queue.identity)) {
    module = module->next;
  }
  call->module = module;
  return module != NULL;
}

/// The list only grows at its head, so a call that finds its module takes no lock.
static int find_or_add_module(struct Call* call, struct StropGpuKernel* kernel) {
  static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
  if (find_module(call, kernel)) return STROP_OK;
  pthread_mutex_lock(&adding);
  const int status = find_module(call, kernel) ? STROP_OK : add_module(call, kernel);
  pthread_mutex_unlock(&adding);
  return status;
}

static int allocate_operand(const struct Call* call, int64_t number) {
  const int64_t kind = operand_at(call, number)->kind;
  const int64_t bytes = call->bytes[number];
  if (bytes <= 0 || (kind != STROP_TEMPORARY_OPERAND && kind != STROP_FAULT_OPERAND)) {
    return STROP_OK;
  }
  if (kind == STROP_FAULT_OPERAND && call->queue.captures) {
    return strop_refuse_capture(&call->queue, "it waits to tell if a subscript was out of range");
  }
  const int status = call->api->allocate(&call->queue, bytes, &call->allocated[number]);
  if (status != STROP_OK || kind != STROP_FAULT_OPERAND) return status;
  return call->api->clear(&call->queue, call->allocated[number], bytes);
}

static const void* address_of_value(const struct Call* call, int64_t number) {
  const struct StropOperand* operand = operand_at(call, number);
  switch (operand->kind) {
    case STROP_TENSOR_OPERAND: return (const void*)&call->arguments[operand->position];
    case STROP_SCALAR_OPERAND: return call->arguments[operand->position];
    case STROP_SIZE_OPERAND: return &call->sizes[operand->position];
    case STROP_CONSTANT_OPERAND: return (const void*)&call->module->constants[number];
    default: return (const void*)&call->allocated[number];
  }
}

static size_t width_of_value(const struct Call* call, int64_t number) {
  const int64_t kind = operand_at(call, number)->kind;
  const bool by_value = kind == STROP_SCALAR_OPERAND || kind == STROP_SIZE_OPERAND;
  return by_value ? (size_t)call->bytes[number] : sizeof(void*);
}

static int start_launch(const struct Call* call, int64_t number, const int64_t* grid) {
  const struct StropLaunch* launches = strop_part(call->plan, call->plan->launches);
  const struct StropLaunch* launch = &launches[number];
  const int64_t* operands = strop_part(call->plan, launch->arguments);
  void* values[launch->arguments.count + 1];  // C has no empty arrays.
  size_t widths[launch->arguments.count + 1];
  for (int64_t i = 0; i < launch->arguments.count; ++i) {
    values[i] = (void*)address_of_value(call, operands[i]);
    widths[i] = width_of_value(call, operands[i]);
  }
  const struct StropDispatch dispatch = {launch, call->module->functions[number], grid, values,
                                         widths};
  return call->api->launch(&call->queue, call->module, &dispatch);
}

static int read_fault(const struct Call* call, void* flag) {
  int32_t fault = STROP_OK;
  const int status = call->api->read(&call->queue, flag, &fault, sizeof fault);
  return status != STROP_OK ? status : fault;
}

/// All temporaries are taken first, so that running out of memory leaves the outputs untouched.
static int run_launches(const struct Call* call, int64_t (*grids)[3]) {
  const int64_t operands = call->plan->operands.count;
  int status = STROP_OK;
  for (int64_t i = 0; i < operands; ++i) {
    call->allocated[i] = NULL;
    if (status == STROP_OK) status = allocate_operand(call, i);
  }
  for (int64_t i = 0; i < call->plan->launches.count && status == STROP_OK; ++i) {
    if (grids[i][0] != 0) status = start_launch(call, i, grids[i]);
  }
  for (int64_t i = 0; i < operands; ++i) {
    if (call->allocated[i] == NULL) continue;
    if (status == STROP_OK && operand_at(call, i)->kind == STROP_FAULT_OPERAND) {
      status = read_fault(call, call->allocated[i]);
    }
    call->api->release(&call->queue, call->allocated[i]);
  }
  return status;
}

int strop_gpu_load(const struct StropGpuApi* api, struct StropGpuKernel* kernel, void* queue,
                   struct StropComplaint* complaint) {
  struct Call call = {.api = api, .plan = kernel->plan, .queue = {queue, complaint}};
  int status = api->enter(&call.queue);
  if (status != STROP_OK) return status;
  status = find_or_add_module(&call, kernel);
  api->leave(&call.queue);
  return status;
}

int strop_gpu_run(const struct StropGpuApi* api, struct StropGpuKernel* kernel, void* queue,
                  void* const* arguments, const int64_t* sizes, struct StropComplaint* complaint) {
  const struct StropPlan* plan = kernel->plan;
  int64_t grids[plan->launches.count + 1][3];
  int64_t bytes[plan->operands.count + 1];
  void* allocated[plan->operands.count + 1];
  struct Call call = {api, plan, {queue, complaint}, NULL, arguments, sizes, bytes, allocated};

  int status = strop_settle_plan(plan, sizes, grids, bytes);
  if (status == STROP_OK) status = api->enter(&call.queue);
  if (status != STROP_OK) return status;
  status = find_or_add_module(&call, kernel);
  if (status == STROP_OK) status = run_launches(&call, grids);
  api->leave(&call.queue);
  return status;
}

void strop_gpu_unload(const struct StropGpuApi* api, struct StropGpuKernel* kernel) {
  while (kernel->modules != NULL) {
    struct StropModule* module = kernel->modules;
    kernel->modules = module->next;
    free_module(api, kernel->plan, module);
  }
}
