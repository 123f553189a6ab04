#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <span>

namespace strop::emulator {

/// Memory in pages of its own, which take no room until they are touched.
class Pages {
 public:
  explicit Pages(size_t size) {
    void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
    bytes_ = {static_cast<std::byte*>(address), size};
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { munmap(bytes_.data(), bytes_.size()); }

  std::span<std::byte> bytes() const { return bytes_; }

  void set_accessible(bool accessible) const {
    mprotect(bytes_.data(), bytes_.size(), accessible ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace strop::emulator
