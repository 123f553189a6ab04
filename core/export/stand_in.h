#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>

namespace strop {

/// Takes a directory's place for a moment, so that several of its files seem to change at once.
///
/// The system can exchange two directories in one step, and no more. So a tree of hard links, which
/// has the changes already, is exchanged with the real one, and back when that has them too. The
/// real directories and their other files thus stay the same ones, for whoever has them open.
///
/// It does nothing where that cannot be done: at a mount point, under a parent that is read-only,
/// on a file system such as NFS, or with over a thousand files. Nor does it hide the working
/// directory, where a database, an editor or a build is likely to be writing.
class StandIn {
 public:
  /// For some paths under the directory, the file to show there. An empty one hides the path.
  using Changes = std::map<std::filesystem::path, std::filesystem::path>;

  /// All paths are canonical.
  StandIn(std::filesystem::path directory, const Changes& changes);
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

 private:
  bool build(const Changes& changes);
  void link(const std::filesystem::path& file, const std::filesystem::path& shown_as);
  bool exchange() const;
  void take_down() const;

  std::filesystem::path directory_;
  std::filesystem::path beside_;  ///< The stand-in, or the real directory while it is hidden.
  std::map<std::filesystem::path, ino_t> linked_;  ///< By path under `beside_`.
  bool is_shown_ = false;
};

}  // namespace strop
