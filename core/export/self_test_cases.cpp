#include "core/export/self_test_cases.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "core/interp/steering.h"
#include "core/ir/sizes_text.h"
#include "core/runtime/abi.h"
#include "core/schedule/text.h"
#include "core/support/error.h"

namespace strop {
namespace {

static_assert(+kStatusOk == STROP_OK && +kStatusOutOfMemory == STROP_OUT_OF_MEMORY &&
              +kStatusUnsupportedCpu == STROP_UNSUPPORTED_CPU &&
              +kStatusOutOfRange == STROP_OUT_OF_RANGE && +kStatusNoDevice == STROP_NO_DEVICE &&
              +kStatusUnsupportedGpu == STROP_UNSUPPORTED_GPU &&
              +kStatusGridTooLarge == STROP_GRID_TOO_LARGE);

/// The operations of a call, if the program takes these sizes and has something to show for them.
std::optional<double> work_at(const Program& program, const Sizes& sizes) {
  try {
    const Program fixed = specialize(program, sizes);
    const auto is_empty = [&](const Parameter& parameter) {
      return count_elements(fixed.tensor(parameter.tensor())) == 0;
    };
    if (std::ranges::any_of(fixed.parameters, is_empty)) return std::nullopt;
    const Work work = count_work(fixed);
    return work.operations + work.bytes;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Sizes that fill no vector and differ from each other, if the program allows that.
std::optional<Sizes> small_shape(const Program& program) {
  constexpr double kMostWork = 1e7;
  for (const auto& [first, step] : {std::pair(37, -2),
                                    {13, -2},
                                    {7, -1},
                                    {37, 2},
                                    {3, 0},
                                    {37, 0},
                                    {64, 0},
                                    {1000, 0},
                                    {1, 0}}) {
    Sizes sizes;
    for (const Var size : program.sizes) {
      sizes.emplace(program.name_of(size),
                    std::max<int64_t>(first + (step * std::ssize(sizes)), 1));
    }
    if (work_at(program, sizes).value_or(INFINITY) <= kMostWork) return sizes;
  }
  return std::nullopt;
}

/// One more of each size that the variant leaves open than it was tuned for. A shape that was never
/// timed may be made up, and huge if it has many sizes, so it shrinks until it is cheap.
TestShape neighbour(const Program& program, const CpuCode& code, const OpenVariant& variant) {
  TestShape shape{.sizes = variant.tuned, .threads = variant.threads};
  for (auto& [name, value] : shape.sizes) value += variant.sizes.contains(name) ? 0 : 1;
  for (const TunedVariant& tuned : code.variants) {
    if (tuned.sizes == variant.tuned && tuned.threads == variant.threads) {
      shape.seconds = tuned.seconds;
    }
  }
  constexpr double kMostUntimedWork = 2e8;
  while (shape.seconds == 0 && shape.sizes.size() == program.sizes.size() &&
         work_at(program, shape.sizes).value_or(0) > kMostUntimedWork) {
    Sizes smaller = shape.sizes;
    for (auto& [name, value] : smaller)
      value = variant.sizes.contains(name) ? value : value / 2 | 1;
    if (smaller == shape.sizes || !work_at(program, smaller)) break;
    shape.sizes = smaller;
  }
  return shape;
}

TestEncoding encoding_of(Type type) {
  if (type.is_float()) return type.kind == Type::Kind::BFloat ? kEncodedBFloat : kEncodedFloat;
  return type.is_signed() ? kEncodedSigned : kEncodedUnsigned;
}

TestSample sample_of(Type type, const KnownElement& element) {
  const Estimate& expected = element.expected;
  if (type.is_float()) return {element.offset, expected.real, expected.error, 0};
  return {element.offset, 0, std::ldexp(expected.error, type.fraction),
          static_cast<uint64_t>(expected.integer)};
}

}  // namespace

std::vector<TestShape> choose_test_shapes(const Program& program, std::span<const CpuCode> codes) {
  constexpr int kThreadsForSmallShape = 2;
  std::vector<TestShape> shapes;
  const auto add = [&](const TestShape& shape) {
    const auto is_same = [&](const TestShape& other) {
      return other.sizes == shape.sizes && (other.threads == shape.threads || !shape.is_tuned);
    };
    if (std::ranges::none_of(shapes, is_same)) shapes.push_back(shape);
  };
  for (const CpuCode& code : codes) {
    for (const TunedVariant& variant : code.variants) {
      add({variant.sizes, variant.threads, true, variant.seconds});
    }
  }
  std::set<std::pair<Sizes, std::string>> covered;
  for (const CpuCode& code : codes) {
    for (const OpenVariant& variant : code.open_variants) {
      const TestShape shape = neighbour(program, code, variant);
      if (shape.sizes.size() == program.sizes.size() && work_at(program, shape.sizes) &&
          covered.emplace(variant.sizes, to_string(variant.steps)).second) {
        add(shape);
      }
    }
  }
  if (const auto sizes = small_shape(program)) add({*sizes, kThreadsForSmallShape});
  return shapes;
}

FunctionTable::FunctionTable(const LibraryKernel& kernel, const LibraryNames& names)
    : name_(names.function(kernel)) {
  const Program& program = kernel.program;
  const std::set<TensorId> steering = find_steering(program).all;
  function.repeatable = true;
  for (const Parameter& parameter : program.parameters) {
    const Type type = program.tensor(parameter.tensor()).type;
    parameters_.push_back({parameter.name.c_str(), encoding_of(type), type.bytes(),
                           parameter.scalar, parameter.written.has_value()});
    if (parameter.written && parameter.read && steering.contains(*parameter.read)) {
      function.repeatable = false;
    }
  }
  function.name = name_.c_str();
  function.parameters = parameters_.data();
  function.parameter_count = static_cast<int>(parameters_.size());
  if (kernel.gpu) function.device = kernel.gpu->api == GpuApi::Cuda ? &kTestCuda : &kTestOpenCl;
}

CaseTable::CaseTable(const LibraryKernel& kernel, const TestFunction& function,
                     const TestShape& shape)
    : shape_(format_sizes(shape.sizes, size_names(kernel.program))),
      sizes_(size_values(kernel.program, shape.sizes)) {
  const Program program = specialize(kernel.program, shape.sizes);
  for (const Parameter& parameter : program.parameters) {
    elements_.push_back(count_elements(program.tensor(parameter.tensor())));
  }
  const bool truncates = kernel.gpu && kernel.gpu->tensor_cores;
  const SumRounding rounding = truncates ? SumRounding::TensorCores : SumRounding::Nearest;
  // The last round's data is timed.
  for (const DataKind kind : {DataKind::SmallIntegers, DataKind::Continuous}) {
    if (std::optional<SpotCheck> check = make_spot_check(program, shape.sizes, kind, rounding)) {
      add_round(program, checks_.emplace_back(*std::move(check)));
    }
  }
  test_ = {.function = &function,
           .shape = shape_.c_str(),
           .sizes = sizes_.data(),
           .elements = elements_.data(),
           .threads = shape.threads,
           .tuned_seconds = shape.is_tuned ? shape.seconds : 0,
           .rounds = rounds_.data(),
           .round_count = static_cast<int>(rounds_.size())};
}

void CaseTable::add_round(const Program& program, const SpotCheck& check) {
  std::vector<TestData>& all = data_.emplace_back();
  for (const Parameter& parameter : program.parameters) {
    TestData& data = all.emplace_back();
    if (parameter.read) {
      const DataPattern& pattern = check.inputs.at(parameter.name);
      data.values = pattern.values.data();
      data.value_count = static_cast<int>(pattern.values.size());
      data.run = pattern.run;
    }
    if (!parameter.written) continue;
    std::vector<TestSample>& samples = samples_.emplace_back();
    for (const KnownElement& element : check.samples.at(parameter.name)) {
      samples.push_back(sample_of(program.tensor(*parameter.written).type, element));
    }
    data.samples = samples.data();
    data.sample_count = static_cast<int>(samples.size());
  }
  const std::string& name = round_names_.emplace_back(describe(check.kind));
  rounds_.push_back({name.c_str(), check.may_fail, all.data()});
}

}  // namespace strop
