#include "measure/blas_kernel.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/runtime/abi.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

constexpr double kTurnSeconds = 2e-3;
constexpr int kTurns = 3;

struct Option {
  Blas::EntryPoint entry_point;
  Blas::Call call;
  double seconds = std::numeric_limits<double>::infinity();
};

double time_turn(const Blas::Call& call, const BeforeCall& before) {
  const Stopwatch turn;
  double seconds = 0;
  double calls = 0;
  while (turn.seconds() < kTurnSeconds || calls == 0) {
    before(call);
    const Stopwatch stopwatch;
    call.run();
    seconds += stopwatch.seconds();
    ++calls;
  }
  return seconds / calls;
}

}  // namespace

Blas::EntryPoint fastest_entry_point(const Blas& blas, const Gemm& gemm, const Cores& cores,
                                     const BeforeCall& before) {
  std::vector<Option> options;
  for (Blas::EntryPoint& entry_point : blas.entry_points()) {
    if (Blas::Call call = entry_point.prepare(gemm); call.run) {
      options.push_back({std::move(entry_point), std::move(call)});
    }
  }
  cores.pin_threads_of([&] {
    for (const Option& option : options) option.call.run();
  });
  for (int turn = 0; turn < kTurns && options.size() > 1; ++turn) {
    for (Option& option : options)
      option.seconds = std::min(option.seconds, time_turn(option.call, before));
  }
  return std::ranges::min(options, {}, &Option::seconds).entry_point;
}

LoadedKernel as_kernel(const Blas::EntryPoint& entry_point, const PlainMatmul& matmul) {
  const auto prepared = std::make_shared<Blas::Call>();
  return {.call =
              [=](auto /*pointers*/, auto /*sizes*/) {
                prepared->run();
                return STROP_OK;
              },
          .pack =
              [=](auto pointers, auto /*sizes*/) {
                *prepared = entry_point.prepare(matmul.on(pointers));
                return STROP_OK;
              },
          .packed = [=] { return prepared->packed; }};
}

}  // namespace strop
