// Tuners that would disturb each other take turns, whatever their database or user. The locks are
// on the folders that sysfs has for cores and devices, so no file is made, and a process that dies
// holds none.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "core/target/target.h"
#include "measure/file_lock.h"
#include "measure/pulse.h"
#include "measure/stopwatch.h"

namespace strop {

/// Something that a turn covers.
struct Claim {
  std::string name;  ///< `core 3`.
  std::filesystem::path folder;
  LockMode mode = LockMode::Exclusive;
};

/// `$STROP_LOCKS`, or else `/sys`. If it is empty, nothing is claimed.
std::filesystem::path lock_root();

/// What the calling thread needs to tune for the target: the physical cores of its mask, alone. If
/// the target is a GPU that has a folder, it needs that alone, and can share the cores.
std::vector<Claim> claims_for(const Target& target,
                              const std::filesystem::path& root = lock_root());

/// One tuner's side. It compiles, checks and times only in its turn, so that no deadline runs while
/// it waits. A thread must leave one turn before it takes another.
class Turns {
 public:
  /// Gets a line for the user, once for each process that is passed or keeps this one waiting.
  using Notice = std::function<void(const std::string&)>;

  /// Every tuner lists its claims in the same order. One whose folder is absent is left out.
  Turns(std::vector<Claim> claims, Pulse pulse, Notice notice);

  /// Waits for a turn, unless it has one. It waits only for tuners that are at work, as anybody
  /// can hold a lock for ever. Throws what the pulse does, and then holds nothing.
  void take();

  /// Shows that this tuner is at work. Others pass one that has not called it for 30 s.
  void keep_alive();

  /// Whether this turn has had its time, and another tuner is waiting.
  bool is_up() const;

  /// Ends the turn, if it has one. Its workers must be idle.
  void leave() { held_.clear(); }

 private:
  void take(const Claim& claim);
  bool acquire(const std::filesystem::path& path, LockMode mode, const std::string& name);
  bool await(const FileLock& lock, LockMode mode, const std::string& name);
  bool is_worth_waiting(const FileLock& lock, LockMode mode, const std::string& name,
                        double waited_seconds);

  std::vector<Claim> claims_;
  Pulse pulse_;
  Notice notice_;
  std::list<FileLock> held_;
  int64_t mark_ = 0;  ///< The last that `keep_alive` put on them.
  Stopwatch turn_;

  // The holders that the user has been told of.
  std::set<std::string> passed_;
  std::set<std::string> awaited_;
};

}  // namespace strop
