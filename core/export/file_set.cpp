#include "core/export/file_set.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <list>
#include <optional>
#include <thread>

#include "core/export/stand_in.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace strop {
namespace {

namespace fs = std::filesystem;

/// Negative if the path could not be opened.
class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags) : number_(open(path.c_str(), flags | O_CLOEXEC)) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int operator*() const { return number_; }

 private:
  int number_;
};

/// Ctrl-C takes effect at the end of the scope, and so leaves nothing half done.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &earlier_);
  }
  HeldSignals(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

/// Another export holds the lock for milliseconds. What holds it for longer may be waiting for this
/// process, as `flock . make` would. False if the turn never came.
bool wait_for_turn(const Descriptor& folder) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (flock(*folder, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

/// Returns its canonical path.
fs::path make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  fs::path canonical = error ? "" : fs::canonical(folder, error);
  if (error) throw InputError("cannot make the directory {}: {}", folder.string(), error.message());
  return canonical;
}

/// A file's next contents and its earlier ones, beside it until the end of the scope. They are
/// reached through their folder, whose path a StandIn takes.
class Draft {
 public:
  Draft(const fs::path& destination, const std::string& bytes)
      : path_(make_folder(destination.parent_path())),
        folder_(path_, O_PATH),
        name_(destination.filename()),
        next_(fmt::format("{}.{}.draft", name_, getpid())),
        earlier_(fmt::format("{}.{}.earlier", name_, getpid())),
        replaces_(exists(fs::symlink_status(path_ / name_))) {
    if (fs::is_directory(path_ / name_)) {
      throw InputError("cannot write {}: it is a directory", destination.string());
    }
    write_file(path_ / next_, bytes);
    fsync(*Descriptor(path_ / next_, O_RDONLY));
    unlinkat(*folder_, earlier_.c_str(), 0);  // In a container, a killed export had this PID.
    if (replaces_) linkat(*folder_, name_.c_str(), *folder_, earlier_.c_str(), 0);
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    unlinkat(*folder_, next_.c_str(), 0);
    unlinkat(*folder_, earlier_.c_str(), 0);
  }

  bool replaces() const { return replaces_; }

  StandIn::Changes changes() const {
    return {{path_ / name_, path_ / next_}, {path_ / next_, ""}, {path_ / earlier_, ""}};
  }

  void put_in_place() const {
    if (renameat(*folder_, next_.c_str(), *folder_, name_.c_str()) == 0) return;
    const int cause = errno;
    throw Error("cannot replace {}: {}", (path_ / name_).string(), std::strerror(cause));
  }

  /// It does no harm before `put_in_place`.
  void take_back() const {
    if (replaces_) {
      renameat(*folder_, earlier_.c_str(), *folder_, name_.c_str());
    } else {
      unlinkat(*folder_, name_.c_str(), 0);
    }
  }

 private:
  fs::path path_;  ///< The folder's.
  Descriptor folder_;
  std::string name_;
  std::string next_;
  std::string earlier_;
  bool replaces_;
};

void put_in_place(const std::list<Draft>& drafts) {
  try {
    for (const Draft& draft : drafts) draft.put_in_place();
  } catch (const Error&) {
    for (const Draft& draft : drafts) draft.take_back();
    throw;
  }
}

}  // namespace

void replace_files(const std::string& directory, const std::vector<OutputFile>& files) {
  const fs::path root = make_folder(directory.empty() ? "." : directory);
  const Descriptor parent(root.parent_path(), O_RDONLY);  // Unlike the root, it stays in place.
  const bool is_alone = wait_for_turn(parent);
  const HeldSignals held;

  std::list<Draft> drafts;
  StandIn::Changes changes;
  for (const OutputFile& file : files) {
    changes.merge(drafts.emplace_back(root / file.path, file.bytes).changes());
  }
  std::optional<StandIn> stand_in;
  // Two stand-ins at once could take the real directory for one of them.
  if (is_alone && std::ranges::any_of(drafts, &Draft::replaces)) stand_in.emplace(root, changes);
  put_in_place(drafts);
}

}  // namespace strop
