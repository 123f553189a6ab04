#include "measure/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <string>

namespace strop {

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

FileLock::~FileLock() {
  if (!exists()) return;
  flock(descriptor_, LOCK_UN);  // A forked child may have a copy of the descriptor.
  close(descriptor_);
}

bool FileLock::try_take(LockMode mode) const {
  const int operation = mode == LockMode::Shared ? LOCK_SH : LOCK_EX;
  return flock(descriptor_, operation | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::vector<pid_t> FileLock::holders() const {
  struct stat file{};
  if (fstat(descriptor_, &file) != 0) return {};
  // Some file systems give `stat` another device than the list has, so only the inode is matched.
  const std::string inode = fmt::format(":{}", file.st_ino);

  std::vector<pid_t> processes;
  std::ifstream locks("/proc/locks");
  for (std::string line; std::getline(locks, line);) {
    std::string skipped;
    std::string kind;
    pid_t process = 0;
    std::string place;
    // As in `1: FLOCK ADVISORY WRITE 2001 08:01:7864554 0 EOF`.
    std::istringstream(line) >> skipped >> kind >> skipped >> skipped >> process >> place;
    if (kind == "FLOCK" && process > 0 && place.ends_with(inode)) processes.push_back(process);
  }
  return processes;
}

/// A mark is the length of a shared lock on a range of bytes, which has no bearing on `flock`.
void FileLock::raise_mark(int64_t mark) const {
  struct flock range{.l_type = F_RDLCK, .l_len = mark};
  fcntl(descriptor_, F_OFD_SETLK, &range);
}

bool FileLock::sees_mark(int64_t least) const {
  struct flock range{.l_type = F_WRLCK, .l_start = std::max<int64_t>(least - 1, 0)};
  return fcntl(descriptor_, F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

}  // namespace strop
