#include "tools/bench/contender.h"

#include <array>
#include <tuple>

#include "core/compile/kernel.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "measure/candidate_code.h"
#include "search/space/sketch.h"
#include "tools/bench/shared_library.h"

namespace strop::bench {
namespace {

void require_success(int status) {
  if (status != 0) throw Error("the kernel returned {}", status);
}

/// Pointers and sizes are passed alike, and on Linux a C function ignores arguments past its own.
/// So one signature serves every exported kernel.
using Words = std::array<intptr_t, 12>;

Words arguments_as_words(const Problem& problem) {
  Words words{};
  size_t count = 0;
  for (void* tensor : problem.tensors()) words.at(count++) = reinterpret_cast<intptr_t>(tensor);
  for (const int64_t size : problem.size_values()) words.at(count++) = size;
  return words;
}

template <typename... Arguments>
int call_with(void* function, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

}  // namespace

Contender exported_library(const std::string& name, const std::string& path,
                           const Problem& problem) {
  const SharedLibrary library(path);
  library.function<void(int)>("bench_set_threads")(problem.target().threads);
  void* kernel = library.function<void>("bench_" + problem.program().name);
  const Call call = [kernel, words = arguments_as_words(problem)] {
    require_success(std::apply([&](auto... word) { return call_with(kernel, word...); }, words));
  };
  return {name, "exported", {{"", call}}};
}

Contender compiled_schedule(const std::string& name, const std::string& schedule,
                            const Problem& problem) {
  const Program& program = problem.program();
  const Steps steps = schedule == "default" ? default_schedule(program, problem.target())
                                            : parse_schedule(read_source(schedule), program);
  const auto kernel =
      std::make_shared<Kernel>(compile_candidate(program, steps, problem.target()).object);
  strop_set_threads(problem.target().threads);
  const Call call = [kernel, tensors = problem.tensors(), sizes = problem.size_values()] {
    require_success((*kernel)(tensors, sizes));
  };
  return {name, "compiled in this process", {{"", call}}};
}

Contender foreign_library(const std::string& name, const std::string& path,
                          const Problem& problem) {
  const SharedLibrary library(path);
  auto* run = library.function<int(void* const*)>("run");
  const Call call = [run, tensors = problem.tensors()] { require_success(run(tensors.data())); };
  return {name, "loaded from " + path, {{"", call}}};
}

}  // namespace strop::bench
