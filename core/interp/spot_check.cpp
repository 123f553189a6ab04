#include "core/interp/spot_check.h"

#include <algorithm>

#include "core/interp/check_data.h"
#include "core/interp/evaluator.h"
#include "core/interp/split_mix.h"
#include "core/interp/steering.h"

namespace strop {
namespace {

constexpr int64_t kMostSamples = 32;

// In the interpreter's steps, of about ten nanoseconds each.
constexpr int64_t kStepsForSubscripts = 4'000'000;
constexpr int64_t kStepsForFirstSample = 30'000'000;
constexpr int64_t kStepsForMoreSamples = 1'000'000;

/// The last element, which is in the tail of every loop, and the first. Then others at random.
std::vector<int64_t> choose_offsets(int64_t elements) {
  std::vector<int64_t> offsets;
  SplitMix random(0);
  int64_t offset = elements - 1;
  while (std::ssize(offsets) < std::min(elements, kMostSamples)) {
    if (std::ranges::count(offsets, offset) == 0) offsets.push_back(offset);
    offset = offsets.size() == 1 && offset != 0
                 ? 0
                 : static_cast<int64_t>(random.below(static_cast<uint64_t>(elements)));
  }
  return offsets;
}

/// Keeps what it has when it throws.
void take_samples(interp::Evaluator& evaluator, TensorId output,
                  std::vector<KnownElement>& samples) {
  const int64_t start = evaluator.steps();
  evaluator.limit_steps(start + kStepsForFirstSample);
  int64_t last_step = 0;
  for (const int64_t offset : choose_offsets(evaluator.storage(output).size)) {
    const Estimate expected = evaluator.fetch(output, offset);
    if (expected.is_bounded()) samples.push_back({offset, expected});
    if (last_step == 0) last_step = evaluator.steps() + kStepsForMoreSamples;
    if (evaluator.steps() > last_step) return;
  }
}

/// Returns false if it takes too long to tell whether the data leads to a result.
bool prove_valid(const Program& program, const Sizes& sizes, SumRounding rounding,
                 SpotCheck& check) {
  interp::Evaluator evaluator(program, sizes, check.inputs, rounding);
  evaluator.limit_steps(kStepsForSubscripts);
  try {
    interp::check_data(evaluator);
  } catch (const interp::OutOfSteps&) {
    return false;
  }
  check.may_fail = evaluator.may_fail();
  return true;
}

void sample_outputs(const Program& program, const Sizes& sizes, SumRounding rounding,
                    SpotCheck& check) {
  std::optional<interp::Evaluator> evaluator;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.written) continue;
    if (!evaluator) evaluator.emplace(program, sizes, check.inputs, rounding);
    std::vector<KnownElement>& samples = check.samples[parameter.name];
    try {
      take_samples(*evaluator, *parameter.written, samples);
    } catch (const interp::OutOfSteps&) {
      evaluator.reset();  // It stopped in the middle of an element.
    }
    std::ranges::sort(samples, {}, &KnownElement::offset);
  }
}

}  // namespace

std::optional<SpotCheck> make_spot_check(const Program& program, const Sizes& sizes, DataKind kind,
                                         SumRounding rounding) {
  SpotCheck check{.kind = kind, .inputs = make_test_patterns(program, kind)};
  try {
    if (!prove_valid(program, sizes, rounding, check)) {
      if (!find_steering(program).loops.empty()) return std::nullopt;
      check.may_fail = true;
    }
    sample_outputs(program, sizes, rounding, check);
  } catch (const DataError&) {
    return std::nullopt;
  }
  return check;
}

}  // namespace strop
