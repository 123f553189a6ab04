#include "gpu_api.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int strop_complain(const struct StropQueue* queue, int status, const char* format, ...) {
  if (queue->complaint == NULL) return status;
  va_list values;
  va_start(values, format);
  vsnprintf(queue->complaint->text, sizeof queue->complaint->text, format, values);
  va_end(values);
  return status;
}

int strop_refuse_capture(const struct StropQueue* queue, const char* reason) {
  return strop_complain(queue, STROP_NO_DEVICE, "a graph cannot capture the kernel: %s", reason);
}

const char* strop_open_driver(const char* library, const char* const* symbols, void* functions) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (handle == NULL) return library;
  for (size_t i = 0; symbols[i] != NULL; ++i) {
    void* address = dlsym(handle, symbols[i]);
    if (address == NULL) return symbols[i];
    memcpy((char*)functions + (i * sizeof address), (const void*)&address, sizeof address);
  }
  return NULL;
}
