#include "tools/bench/contender.h"

#include <array>
#include <tuple>

#include "core/compile/kernel.h"
#include "core/ir/constant_inputs.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "measure/vendor/shared_library.h"
#include "search/space/sketch.h"

namespace strop::bench {
namespace {

void require_success(int status) {
  if (status != 0) throw Error("the kernel returned {}", status);
}

template <typename... Words>
int call_with(void* function, Words... words) {
  return reinterpret_cast<int (*)(Words...)>(function)(words...);
}

/// Pointers and sizes are passed alike, and on Linux a C function ignores arguments past its own.
/// So one signature serves every exported function.
class Arguments {
 public:
  void add(int64_t size) { words_.at(count_++) = size; }
  void add(const void* pointer) { add(reinterpret_cast<intptr_t>(pointer)); }

  void call(void* function) const {
    require_success(std::apply([&](auto... word) { return call_with(function, word...); }, words_));
  }

 private:
  std::array<int64_t, 12> words_{};
  size_t count_ = 0;
};

std::shared_ptr<void> pack_weights(const SharedLibrary& library, const std::string& stem,
                                   const Problem& problem) {
  const Program& program = problem.symbolic_program();
  Arguments arguments;
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    if (problem.is_constant(i)) arguments.add(problem.input(i));
  }
  for (const Var size : program.sizes) {
    if (shapes_constant_input(program, size)) arguments.add(problem.size(program.name_of(size)));
  }
  void* weights = nullptr;
  arguments.add(&weights);
  arguments.call(library.function<void>(stem + "_pack"));
  return {weights, library.function<void(void*)>(stem + "_free")};
}

}  // namespace

Contender exported_library(const std::string& name, const std::string& path,
                           const Problem& problem) {
  const SharedLibrary library(path);
  library.function<void(int)>("bench_set_threads")(problem.target().threads);
  std::string function = "bench_" + problem.operation();
  Arguments arguments;
  std::shared_ptr<void> weights;
  if (!constant_inputs(problem.program()).empty()) {
    weights = pack_weights(library, function, problem);
    arguments.add(weights.get());
    function += "_packed";
  }
  const std::vector<void*> tensors = problem.tensors();
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!problem.is_constant(i)) arguments.add(tensors[i]);
  }
  for (const int64_t size : problem.size_values()) arguments.add(size);
  const Call call = [arguments, kernel = library.function<void>(function), weights] {
    arguments.call(kernel);
  };
  return {name, "exported", {{"", call}}};
}

Contender compiled_schedule(const std::string& name, const std::string& schedule,
                            const Problem& problem) {
  const Program& program = problem.program();
  const Steps steps = schedule == "default" ? default_schedule(program, problem.target())
                                            : parse_schedule(read_source(schedule), program);
  const auto kernel = std::make_shared<Kernel>(compile_object(program, steps, problem.target()));
  strop_set_threads(problem.target().threads);
  require_success(kernel->pack(problem.tensors(), problem.size_values()));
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
