#pragma once

#include <dlfcn.h>

#include <memory>
#include <string>

#include "core/support/error.h"

namespace strop::bench {

/// A library whose symbols stay out of the global scope, since BLAS libraries share their names.
/// Its code stays mapped after it is closed: OpenMP's threads would outlive it.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& path)
      : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE), dlclose) {
    if (!handle_) throw Error(dlerror());
  }

  template <typename Signature>
  Signature* function(const std::string& name) const {
    void* address = dlsym(handle_.get(), name.c_str());
    if (address == nullptr) throw Error(dlerror());
    return reinterpret_cast<Signature*>(address);
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace strop::bench
