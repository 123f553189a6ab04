#include "core/export/stand_in.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <utility>
#include <vector>

namespace strop {
namespace {

namespace fs = std::filesystem;

constexpr int kMostEntries = 1000;

ino_t inode_of(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

bool is_folder(const fs::directory_entry& entry) { return is_directory(entry.symlink_status()); }

}  // namespace

StandIn::StandIn(fs::path directory, const Changes& changes)
    : directory_(std::move(directory)),
      beside_(directory_.parent_path() /
              fmt::format(".{}.{}.swap", directory_.filename().string(), getpid())) {
  std::error_code error;
  if (!fs::create_directory(beside_, directory_, error)) return;
  try {
    is_shown_ = build(changes) && exchange();
  } catch (const fs::filesystem_error&) {
    is_shown_ = false;
  }
  if (!is_shown_) fs::remove_all(beside_, error);
}

StandIn::~StandIn() {
  if (!is_shown_ || !exchange()) return;
  try {
    hand_over_newcomers();
    fs::remove_all(beside_);
  } catch (const fs::filesystem_error&) {
    return;  // The stand-in stays, as it may hold someone's only copy.
  }
}

bool StandIn::build(const Changes& changes) {
  int entries = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory_)) {
    if (++entries > kMostEntries) return false;
    if (is_folder(entry)) {
      fs::create_directory(beside_ / entry.path().lexically_relative(directory_), entry.path());
    } else if (!changes.contains(entry.path())) {
      link(entry.path(), entry.path());
    }
  }
  for (const auto& [path, file] : changes) {
    // A link to a folder can lead a file out of the directory.
    if (*path.lexically_relative(directory_).begin() == "..") return false;
    if (!file.empty()) link(file, path);
  }
  return true;
}

void StandIn::link(const fs::path& file, const fs::path& shown_as) {
  const fs::path path = beside_ / shown_as.lexically_relative(directory_);
  fs::create_hard_link(file, path);
  linked_[path] = inode_of(path);
}

bool StandIn::exchange() const {
  return renameat2(AT_FDCWD, directory_.c_str(), AT_FDCWD, beside_.c_str(), RENAME_EXCHANGE) == 0;
}

/// Another process may have made a file in the stand-in, while that had the directory's name.
void StandIn::hand_over_newcomers() const {
  const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(beside_), {});
  for (const fs::directory_entry& entry : entries) {
    const fs::path home = directory_ / entry.path().lexically_relative(beside_);
    const auto known = linked_.find(entry.path());
    if (is_folder(entry)) {
      fs::create_directory(home, entry.path());
    } else if (known == linked_.end() || known->second != inode_of(entry.path())) {
      fs::rename(entry.path(), home);
    }
  }
}

}  // namespace strop
