#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

namespace strop {

enum class LockMode : uint8_t { Shared, Exclusive };

/// An advisory lock on a file or folder that exists and can be read. It holds against every other
/// FileLock, in this process too, and ends with this object or with the process.
class FileLock {
 public:
  /// It is not taken yet.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

  bool exists() const { return descriptor_ >= 0; }

  /// False only if another is in the way, so what cannot be locked holds nobody up.
  bool try_take(LockMode mode) const;

  /// The processes that hold it, as far as this one can see them.
  std::vector<pid_t> holders() const;

  /// Shows the others a positive number, which only rises, for as long as this object lasts.
  void raise_mark(int64_t mark) const;

  /// Whether another shows one that is at least as high. True if the system cannot tell.
  bool sees_mark(int64_t least) const;

 private:
  int descriptor_;
};

}  // namespace strop
