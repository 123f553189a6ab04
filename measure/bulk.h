// Passes over whole tensors, on the kernels' thread pool. On one thread, those of a check take
// longer than a kernel that is bound by memory.
#pragma once

#include <cstdint>
#include <functional>

namespace strop {

/// Calls `pass` on parts that together make [0, count), perhaps at the same time.
void in_bulk(int64_t count, const std::function<void(int64_t begin, int64_t end)>& pass);

/// The least position that `find` gives for any part, or `count`. It gives `end` for nothing.
int64_t find_in_bulk(int64_t count, const std::function<int64_t(int64_t begin, int64_t end)>& find);

}  // namespace strop
