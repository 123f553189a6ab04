#include "tools/python/native/openmp_pool.h"

#include <dlfcn.h>
#include <pthread.h>

#include <optional>

#include "api/bindings.h"

namespace strop::python {
namespace {

struct OpenMp {
  /// What GCC makes of `#pragma omp parallel`. LLVM's and Intel's runtimes have it too.
  void (*parallel)(void (*body)(void*), void* data, unsigned threads, unsigned flags);
  int (*thread_number)();
  int (*team_size)();
  /// `at::get_num_threads`. OpenMP's own count misses `torch.set_num_threads` on a new thread.
  int (*pytorchs_team_size)();
};

struct Loop {
  const OpenMp* open_mp;
  void (*share)(void* job, int index);
  void* job;
  int count;
};

void run_own_shares(void* data) {
  const Loop& loop = *static_cast<const Loop*>(data);
  const int step = loop.open_mp->team_size();
  for (int i = loop.open_mp->thread_number(); i < loop.count; i += step) loop.share(loop.job, i);
}

void run_shares(void* pool, void (*share)(void* job, int index), void* job, int count) {
  Loop loop{static_cast<const OpenMp*>(pool), share, job, count};
  // A team of another size than PyTorch's would make libgomp end or start threads on every call.
  const auto team = static_cast<unsigned>(loop.open_mp->pytorchs_team_size());
  loop.open_mp->parallel(run_own_shares, &loop, team, 0);
}

template <typename Function>
bool find(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr;
}

/// Wheels rename their OpenMP library, so the search starts from one that depends on it.
std::optional<OpenMp> find_open_mp_of_pytorch() {
  void* library = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
  OpenMp open_mp{};
  const bool found = library != nullptr && find(library, "GOMP_parallel", open_mp.parallel) &&
                     find(library, "omp_get_thread_num", open_mp.thread_number) &&
                     find(library, "omp_get_num_threads", open_mp.team_size) &&
                     find(library, "_ZN2at15get_num_threadsEv", open_mp.pytorchs_team_size);
  return found ? std::optional(open_mp) : std::nullopt;
}

/// Whether this process has decided on its pool.
bool& settled() {
  static bool value = false;
  return value;
}

__attribute__((constructor)) void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    settled() = true;
    dsl::detail::set_thread_pool(nullptr);
  });
}

}  // namespace

void adopt_openmp_pool() {
  if (settled()) return;
  settled() = true;
  static std::optional<OpenMp> open_mp = find_open_mp_of_pytorch();
  if (open_mp) dsl::detail::set_thread_pool(run_shares, &*open_mp);
}

}  // namespace strop::python
