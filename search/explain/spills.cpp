#include "search/explain/spills.h"

#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <string_view>

#include "core/codegen/llvm/emit.h"
#include "core/compile/gpu_code.h"
#include "core/compile/nvrtc.h"
#include "core/lower/lower.h"
#include "core/support/error.h"

namespace strop {
namespace {

bool has(std::string_view line, std::string_view words) {
  return line.find(words) != std::string_view::npos;
}

/// The word that follows `start`, which the line has.
std::string word_after(std::string_view line, std::string_view start) {
  line.remove_prefix(line.find(start) + start.size());
  return std::string(line.substr(0, line.find_first_of(": ")));
}

std::optional<Explanation::Spills> cuda_spills(const Program& program, const Steps& steps,
                                               const Target& target) {
  try {
    require_nvrtc();
  } catch (const InputError&) {
    return std::nullopt;
  }
  Explanation::Spills spills;
  for (const LaunchResources& launch : compile_for_gpu(program, steps, target).launches) {
    spills.bytes += launch.spill_bytes;
  }
  return spills;
}

}  // namespace

Explanation::Spills spills_in_assembly(const std::string& assembly) {
  Explanation::Spills spills{.inner_instructions = 0};
  std::map<std::string, int64_t> by_loop;  // A loop goes by the label of its header.
  std::set<std::string> innermost;
  std::string label;
  std::string loop;
  std::istringstream lines(assembly);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(".LBB")) label = word_after(line, ".L");
    if (line.starts_with(".LBB") || has(line, " %bb.")) loop.clear();
    if (has(line, "in Loop: Header=")) loop = word_after(line, "Header=");
    if (has(line, "Inner Loop Header")) innermost.insert(loop = label);

    const size_t unit = line.rfind("-byte ");  // As in `# 32-byte Folded Reload`.
    if (unit == std::string::npos) continue;
    if (line.ends_with(" Spill"))
      spills.bytes += std::strtoll(&line[line.rfind(' ', unit)], nullptr, 10);
    if (line.ends_with(" Spill") || line.ends_with(" Reload")) ++by_loop[loop];
  }
  for (const std::string& header : innermost) *spills.inner_instructions += by_loop[header];
  return spills;
}

std::optional<Explanation::Spills> count_spills(const Program& program, const Steps& steps,
                                                const Target& target) {
  if (!target.gpu) {
    return spills_in_assembly(
        emit_kernel(lower(program, steps, target), target, "strop_kernel", CodeFormat::Assembly));
  }
  return target.gpu->api == GpuApi::Cuda ? cuda_spills(program, steps, target) : std::nullopt;
}

}  // namespace strop
