// Each claim has two locks: its folder, and a gate, which is the `uevent` file that sysfs puts in
// every device's folder. A tuner holds the gate while it waits for the folder. That tells the
// holder that its turn should end, and keeps it from getting straight back in.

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
  std::vector<FileLock> locks;
  for (const Claim& claim : claims_) {
    FileLock gate(gate_of(claim));
    FileLock folder(claim.folder);
    await(gate, LockMode::Exclusive, claim.name);
    // While a stopped process has the folder, the gate keeps the others apart.
    locks.push_back(std::move(await(folder, claim.mode, claim.name) ? folder : gate));
  }
  held_.swap(locks);
  turn_ = Stopwatch();
}

bool Turns::is_up() const {
  return !held_.empty() && turn_.seconds() >= kLeastTurnSeconds &&
         std::ranges::any_of(claims_, is_awaited);
}

/// Returns false, without the lock, if all that hold it are stopped.
bool Turns::await(const FileLock& lock, LockMode mode, const std::string& name) {
  const Stopwatch waited;
  double next_look = stopped_.empty() ? kSecondsBetweenLooks : 0;
  while (!lock.try_take(mode)) {
    if (waited.seconds() >= next_look) {
      if (!is_worth_waiting(lock.holders(), name, waited.seconds())) return false;
      next_look = waited.seconds() + kSecondsBetweenLooks;
    }
    pulse_();
    std::this_thread::sleep_for(kBetweenTries);
  }
  return true;
}

bool Turns::is_worth_waiting(const std::vector<pid_t>& holders, const std::string& name,
                             double waited_seconds) {
  if (!holders.empty() && std::ranges::all_of(holders, is_stopped)) {
    if (stopped_.insert(holders.front()).second && notice_) {
      notice_(fmt::format("process {} has {} but is stopped: going on without waiting for it",
                          holders.front(), name));
    }
    return false;
  }
  const std::string holder =
      holders.empty() ? "another process" : fmt::format("process {}", holders.front());
  if (waited_seconds >= kLongWaitSeconds && awaited_.insert(holder).second && notice_) {
    notice_(fmt::format("waiting for {}, which {} has", name, holder));
  }
  return true;
}

}  // namespace strop
