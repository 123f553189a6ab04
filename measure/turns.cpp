// Each claim has two locks: its folder, and a gate, which is the `uevent` file that sysfs puts in
// every device's folder. A tuner holds the gate while it waits for the folder. That tells the
// holder that its turn should end, and keeps it from getting straight back in. A tuner marks
// the locks that it holds with the time, which other users and other containers can see too.

#include "measure/turns.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <thread>
#include <utility>

#include "core/target/host.h"
#include "measure/cores.h"
#include "measure/pci_address.h"

namespace strop {
namespace {

namespace fs = std::filesystem;

/// A blocking lock could not be given up. Trying this seldom does not disturb the holder's timing.
constexpr std::chrono::milliseconds kBetweenTries{2};

/// Long beside a hand-over, and the refilling of the caches after it.
constexpr double kLeastTurnSeconds = 0.25;

constexpr double kSecondsBetweenLooks = 1;
constexpr double kLongWaitSeconds = 3;

/// Long beside all that a tuner does between two pulses, such as training its model.
constexpr int64_t kLongestSilenceSeconds = 30;

/// By a clock that every process shares, and that nobody sets.
int64_t mark_for_now() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::ceil<std::chrono::seconds>(now).count();
}

fs::path gate_of(const Claim& claim) { return claim.folder / "uevent"; }

/// Where there is no gate to tell by, somebody may be waiting.
bool is_awaited(const Claim& claim) {
  const FileLock gate(gate_of(claim));
  return !gate.exists() || !gate.try_take(LockMode::Exclusive);
}

/// By Ctrl-Z or by a debugger.
bool is_stopped(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:\tT") || line.starts_with("State:\tt")) return true;
  }
  return false;
}

/// Empty if a tuner that is at work has the lock.
std::optional<std::string> why_not_wait(const FileLock& lock, const std::vector<pid_t>& holders) {
  if (!holders.empty() && std::ranges::all_of(holders, is_stopped)) return "is stopped";
  if (!lock.sees_mark(mark_for_now() - kLongestSilenceSeconds)) return "is not tuning";
  return std::nullopt;
}

std::optional<Claim> device_claim(const Gpu& gpu, const fs::path& root) {
  const std::optional<std::string> address = pci_address(gpu);
  if (!address) return std::nullopt;
  const Claim claim{"the GPU at " + *address, root / "bus/pci/devices" / *address};
  return FileLock(claim.folder).exists() ? std::optional(claim) : std::nullopt;
}

}  // namespace

fs::path lock_root() {
  const char* root = std::getenv("STROP_LOCKS");
  return root != nullptr ? root : "/sys";
}

std::vector<Claim> claims_for(const Target& target, const fs::path& root) {
  if (root.empty()) return {};
  const std::optional<Claim> device = target.gpu ? device_claim(*target.gpu, root) : std::nullopt;
  std::set<int> cores;
  for (const int thread : host_cores()) cores.insert(physical_core(root, thread));

  std::vector<Claim> claims;
  for (const int core : cores) {
    claims.push_back({fmt::format("core {}", core), core_folder(root, core),
                      device ? LockMode::Shared : LockMode::Exclusive});
  }
  if (device) claims.push_back(*device);
  return claims;
}

Turns::Turns(std::vector<Claim> claims, Pulse pulse, Notice notice)
    : claims_(std::move(claims)), pulse_(std::move(pulse)), notice_(std::move(notice)) {
  std::erase_if(claims_, [](const Claim& claim) { return !FileLock(claim.folder).exists(); });
}

void Turns::take() {
  if (!held_.empty() || claims_.empty()) return;
  std::this_thread::sleep_for(2 * kBetweenTries);  // Lets in a tuner that has no gate to wait at.
  try {
    for (const Claim& claim : claims_) take(claim);
  } catch (...) {
    leave();
    throw;
  }
  turn_ = Stopwatch();
}

void Turns::keep_alive() {
  const int64_t now = mark_for_now();
  if (std::exchange(mark_, now) == now) return;
  for (const FileLock& lock : held_) lock.raise_mark(now);
}

bool Turns::is_up() const {
  return !held_.empty() && turn_.seconds() >= kLeastTurnSeconds &&
         std::ranges::any_of(claims_, is_awaited);
}

/// If the folder's holder is passed, the gate keeps the other tuners apart.
void Turns::take(const Claim& claim) {
  const bool has_gate = acquire(gate_of(claim), LockMode::Exclusive, claim.name);
  const bool has_folder = acquire(claim.folder, claim.mode, claim.name);
  if (has_gate && has_folder) held_.erase(std::prev(held_.end(), 2));
}

bool Turns::acquire(const fs::path& path, LockMode mode, const std::string& name) {
  FileLock lock(path);
  if (!await(lock, mode, name)) return false;
  lock.raise_mark(mark_for_now());
  held_.push_back(std::move(lock));
  return true;
}

/// Returns false, without the lock, if those that hold it are not worth waiting for.
bool Turns::await(const FileLock& lock, LockMode mode, const std::string& name) {
  const Stopwatch waited;
  double next_look = passed_.empty() ? kSecondsBetweenLooks : 0;
  while (!lock.try_take(mode)) {
    if (waited.seconds() >= next_look) {
      if (!is_worth_waiting(lock, mode, name, waited.seconds())) return lock.try_take(mode);
      next_look = waited.seconds() + kSecondsBetweenLooks;
    }
    keep_alive();
    pulse_();
    std::this_thread::sleep_for(kBetweenTries);
  }
  return true;
}

bool Turns::is_worth_waiting(const FileLock& lock, LockMode mode, const std::string& name,
                             double waited_seconds) {
  const std::vector<pid_t> holders = lock.holders();
  const std::string holder =
      holders.empty() ? "another process" : fmt::format("process {}", holders.front());
  if (const std::optional<std::string> cause = why_not_wait(lock, holders)) {
    if (lock.try_take(mode)) return false;  // The holder has just left, and its mark with it.
    if (passed_.insert(holder).second && notice_) {
      notice_(
          fmt::format("{} has {} but {}: going on without waiting for it", holder, name, *cause));
    }
    return false;
  }
  if (waited_seconds >= kLongWaitSeconds && awaited_.insert(holder).second && notice_) {
    notice_(fmt::format("waiting for {}, which {} has", name, holder));
  }
  return true;
}

}  // namespace strop
