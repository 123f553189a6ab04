#include "measure/bulk.h"

#include <algorithm>
#include <mutex>

#include "core/runtime/runtime.h"
#include "core/support/integers.h"

namespace strop {
namespace {

/// Less is not worth waking a thread for.
constexpr int64_t kGrain = int64_t{1} << 17;

}  // namespace

void in_bulk(int64_t count, const std::function<void(int64_t, int64_t)>& pass) {
  auto over_grains = [&](int64_t first, int64_t last) {
    pass(first * kGrain, std::min(last * kGrain, count));
  };
  const StropTask task = [](void* closure, int64_t first, int64_t last) -> int {
    (*static_cast<decltype(over_grains)*>(closure))(first, last);
    return STROP_OK;
  };
  strop_runtime()->parallel_for(task, &over_grains, ceil_div(count, kGrain));
}

int64_t find_in_bulk(int64_t count, const std::function<int64_t(int64_t, int64_t)>& find) {
  std::mutex guard;
  int64_t least = count;
  in_bulk(count, [&](int64_t begin, int64_t end) {
    const int64_t found = find(begin, end);
    const std::lock_guard lock(guard);
    if (found < end) least = std::min(least, found);
  });
  return least;
}

}  // namespace strop
