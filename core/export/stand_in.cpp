#include "core/export/stand_in.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <ranges>
#include <utility>
#include <vector>

namespace strop {
namespace {

namespace fs = std::filesystem;

constexpr int kMostEntries = 1000;
constexpr ino_t kNoFile = 0;

ino_t inode_of(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_ino : kNoFile;
}

bool is_folder(const fs::directory_entry& entry) { return is_directory(entry.symlink_status()); }

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

StandIn::StandIn(fs::path directory, const Changes& changes)
    : directory_(std::move(directory)),
      beside_(directory_.parent_path() /
              fmt::format(".{}.{}.swap", directory_.filename().string(), getpid())) {
  std::error_code error;
  if (is_within(fs::current_path(error), directory_)) return;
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
    take_down();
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
    if (!is_within(path, directory_)) return false;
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

/// Another process may have made a file in the stand-in, while that had the directory's name. Such
/// a file moves to the directory, unless that has a new one too. It is never deleted.
void StandIn::take_down() const {
  const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(beside_), {});
  for (const fs::directory_entry& entry : entries) {
    const fs::path home = directory_ / entry.path().lexically_relative(beside_);
    const auto known = linked_.find(entry.path());
    const ino_t linked = known == linked_.end() ? kNoFile : known->second;
    if (is_folder(entry)) {
      fs::create_directory(home, entry.path());
    } else if (inode_of(entry.path()) == linked) {
      fs::remove(entry.path());
    } else if (inode_of(home) == linked) {
      fs::rename(entry.path(), home);
    }
  }
  for (const fs::directory_entry& entry : std::views::reverse(entries)) rmdir(entry.path().c_str());
  rmdir(beside_.c_str());
}

}  // namespace strop
