#include "measure/memory_cap.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "measure/checker.h"

namespace strop {
namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20;

/// A compiler usually takes a fifth of the least.
constexpr int64_t kLeastForCompiler = 512 * kMebibyte;
constexpr int64_t kMostForCompiler = 2048 * kMebibyte;

}  // namespace

int64_t memory_ceiling(const Allowance& allowance) { return allowance.memory_bytes / 5 * 4; }

int64_t candidate_headroom(const WorkerTask& task) {
  // A library keeps panels for each thread, and a GPU's driver may compile.
  const int64_t fixed = (512 * kMebibyte) + (task.target.threads * 32 * kMebibyte) +
                        (task.target.gpu ? 2 * kMostForCompiler : 0);
  // Packed copies and temporaries, and the interpreter's values for elements that are in doubt.
  const double growing = 4 * memory_to_check(specialize(task.program, task.sizes));
  return fixed + static_cast<int64_t>(std::min(growing, 0x1p60));
}

int affordable_compilers(const Allowance& allowance) {
  const int64_t beside_bench = (memory_ceiling(allowance) / kLeastForCompiler) - 1;
  return static_cast<int>(std::clamp<int64_t>(beside_bench, 1, allowance.threads));
}

int64_t compiler_cap(const Allowance& allowance, int compilers) {
  const int64_t ceiling = memory_ceiling(allowance);
  return std::min(ceiling,
                  std::clamp(ceiling / (compilers + 1), kLeastForCompiler, kMostForCompiler));
}

int64_t resident_bytes(pid_t process) {
  int64_t reserved = 0;
  int64_t resident = 0;
  int64_t of_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> reserved >> resident >> of_files;
  return (resident - of_files) * sysconf(_SC_PAGESIZE);
}

}  // namespace strop
