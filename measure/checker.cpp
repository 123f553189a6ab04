#include "measure/checker.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/interp/steering.h"
#include "core/interp/test_data.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "measure/memory_cap.h"
#include "measure/reference.h"

namespace strop {
namespace {

/// One set of inputs, and its reference. Both are made on first use.
struct DataSet {
  DataKind kind = DataKind::Continuous;
  bool has_given = false;  ///< The user's inputs replace the generated ones of the same name.
  std::optional<Inputs> inputs;
  std::optional<Reference> reference;
};

/// One call of a candidate.
struct Round {
  DataSet* data = nullptr;
  Alignment alignment = Alignment::CacheLine;
};

std::string describe(const Round& round) {
  return fmt::format("on {}{}",
                     round.data->has_given ? "the given data" : describe(round.data->kind),
                     round.alignment == Alignment::Element ? " in unaligned buffers" : "");
}

SumRounding sum_rounding_on(const Target& target) {
  return target.gpu && target.gpu->tensor_cores ? SumRounding::TensorCores : SumRounding::Nearest;
}

SumBound sum_bound_for(const DataSet& data) {
  const bool continuous = !data.has_given && data.kind != DataKind::SmallIntegers;
  return continuous ? SumBound::Statistical : SumBound::Rigorous;
}

void validate_given(const Program& program, const Inputs& given) {
  std::vector<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    names.push_back(parameter.name);
    const Tensor& tensor = program.tensor(*parameter.read);
    if (const auto found = given.find(parameter.name); found != given.end()) {
      require_layout(parameter.name, found->second, tensor.type, constant_shape(tensor));
    }
  }
  for (const auto& [name, array] : given) {
    if (std::ranges::find(names, name) != names.end()) continue;
    throw InputError("`{}` has no input `{}`; it reads {}", program.name, name, quoted_list(names));
  }
}

/// The names of the parameters that hold one of those tensors on entry.
std::vector<std::string> inputs_among(const Program& program, const std::set<TensorId>& tensors) {
  std::vector<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.read && tensors.contains(*parameter.read)) names.push_back(parameter.name);
  }
  return names;
}

}  // namespace

class Checker::State {
 public:
  State(const Program& program, const Sizes& sizes, Inputs given, uint64_t seed,
        const Target& target)
      : source_(program, sizes),
        arguments_(program, sizes),
        seed_(seed),
        sum_rounding_(sum_rounding_on(target)),
        steering_(find_steering(source_.program())) {
    validate_given(source_.program(), given);
    for (const std::string& name : inputs_among(source_.program(), steering_.all)) {
      (given.contains(name) ? kept_ : made_up_).push_back(name);
    }
    if (given.empty()) return;
    given.merge(make_test_data(source_.program(), DataKind::Continuous, seed));
    given_.inputs = std::move(given);
  }

  void prepare(Rigor rigor) {
    for (const Round& round : rounds(rigor)) reference_for(*round.data);
  }

  Verdict check(const Candidate& candidate, Rigor rigor, double slow_seconds,
                const KernelCall& pack) {
    Verdict verdict;
    for (const Round& round : rounds(rigor)) {
      if (const auto fault = play(round, candidate, pack, verdict)) {
        verdict.ok = false;
        verdict.message = fmt::format("{}, {}", describe(round), *fault);
        break;
      }
      if (verdict.seconds > slow_seconds) break;
    }
    return verdict;
  }

  Arguments& timing_arguments() {
    if (holds_timing_data_) {
      arguments_.restore();
    } else {
      arguments_.load(inputs_of(timing_data()));
      holds_timing_data_ = true;
    }
    return arguments_;
  }

  bool is_repeatable() const {
    return std::ranges::none_of(source_.program().parameters, [&](const Parameter& parameter) {
      return parameter.read && parameter.written && steering_.all.contains(*parameter.read);
    });
  }

 private:
  DataSet& timing_data() { return given_.inputs ? given_ : continuous_; }

  /// The strictest data comes first, and the timing data last, so that it is already in place.
  std::vector<Round> rounds(Rigor rigor) {
    std::vector<Round> all{{&small_integers_}};
    if (rigor == Rigor::Thorough) {
      all.insert(all.end(), {{&negative_}, {&extreme_}, {&small_integers_, Alignment::Element}});
    }
    all.push_back({&continuous_});
    if (given_.inputs) all.push_back({&given_});
    return all;
  }

  const Inputs& inputs_of(DataSet& data) {
    if (data.inputs) return *data.inputs;
    data.inputs = make_test_data(source_.program(), data.kind, seed_);
    borrow(data, kept_);
    // The end of an integer's range would make a loop that is finite, and yet never ends.
    if (data.kind == DataKind::Extreme)
      borrow(data, inputs_among(source_.program(), steering_.loops));
    return *data.inputs;
  }

  /// Takes those inputs from the timing data.
  void borrow(DataSet& data, const std::vector<std::string>& names) {
    for (const std::string& name : names) data.inputs->at(name) = inputs_of(timing_data()).at(name);
  }

  Reference& reference_for(DataSet& data) {
    if (data.reference) return *data.reference;
    try {
      return make_reference(data);
    } catch (const DataError& error) {
      if (&data == &timing_data()) refuse(error);
    }
    // The inputs that steer decide alone whether there is a result, and the timing data has one.
    reference_for(timing_data());
    borrow(data, made_up_);
    return make_reference(data);
  }

  Reference& make_reference(DataSet& data) {
    return data.reference.emplace(source_, inputs_of(data), sum_bound_for(data), sum_rounding_,
                                  seed_);
  }

  [[noreturn]] void refuse(const DataError& error) const {
    const std::string& name = source_.program().name;
    if (made_up_.empty()) throw InputError("`{}` has no result to check: {}", name, error.what());
    throw InputError("cannot make up valid data for `{}`: {}\n  give real data for {} with --in",
                     name, error.what(), quoted_list(made_up_));
  }

  /// Returns the candidate's fault, if it has one.
  std::optional<std::string> play(const Round& round, const Candidate& candidate,
                                  const KernelCall& pack, Verdict& verdict) {
    Reference& reference = reference_for(*round.data);
    holds_timing_data_ = false;
    arguments_.load(inputs_of(*round.data), round.alignment);
    reference.poison(arguments_);

    int status = pack ? pack(arguments_.pointers(), arguments_.sizes()) : STROP_OK;
    if (status == STROP_OK) status = call(candidate, verdict);
    if (status == STROP_OUT_OF_RANGE && reference.may_fail()) return arguments_.find_stray_write();
    if (status != STROP_OK) {
      return fmt::format("it returned the status {}: {}", status, strop_error_string(status));
    }
    if (auto stray_write = arguments_.find_stray_write()) return stray_write;
    holds_timing_data_ = round.data == &timing_data() && round.alignment == Alignment::CacheLine;

    Comparison comparison = reference.compare(arguments_);
    verdict.worst_error = std::max(verdict.worst_error, comparison.worst_error);
    return std::move(comparison.fault);
  }

  int call(const Candidate& candidate, Verdict& verdict) const {
    const auto start = std::chrono::steady_clock::now();
    const int status = candidate(arguments_);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (verdict.calls++ == 0 || elapsed.count() < verdict.seconds)
      verdict.seconds = elapsed.count();
    return status;
  }

  ReferenceProgram source_;
  Arguments arguments_;
  uint64_t seed_;
  SumRounding sum_rounding_;
  Steering steering_;
  std::vector<std::string> kept_;     ///< Inputs that steer, and were given.
  std::vector<std::string> made_up_;  ///< Inputs that steer, and were not given.
  bool holds_timing_data_ = false;
  DataSet small_integers_{DataKind::SmallIntegers};
  DataSet continuous_{DataKind::Continuous};
  DataSet negative_{DataKind::Negative};
  DataSet extreme_{DataKind::Extreme};
  DataSet given_{DataKind::Continuous, true};
};

Checker::Checker(const Program& program, const Sizes& sizes, Inputs given, uint64_t seed,
                 const Target& target)
    : state_(std::make_unique<State>(program, sizes, std::move(given), seed, target)) {}

Checker::Checker(Checker&&) noexcept = default;
Checker& Checker::operator=(Checker&&) noexcept = default;
Checker::~Checker() = default;

void Checker::prepare(Rigor rigor) { state_->prepare(rigor); }

Verdict Checker::check(const Candidate& candidate, Rigor rigor, double slow_seconds) {
  return state_->check(candidate, rigor, slow_seconds, {});
}

Verdict Checker::check(const KernelCall& candidate, Rigor rigor, double slow_seconds,
                       const KernelCall& pack) {
  const auto call = [&](const Arguments& all) { return candidate(all.pointers(), all.sizes()); };
  return state_->check(call, rigor, slow_seconds, pack);
}

Arguments& Checker::timing_arguments() { return state_->timing_arguments(); }

bool Checker::is_repeatable() const { return state_->is_repeatable(); }

double memory_to_check(const Program& program) {
  constexpr double kCopies = 5;  // The buffer, and one for each data set.
  double bytes = kCopies * count_work(program).bytes;
  // A reference is computed with every stage stored whole, and floats in double precision.
  for (const Tensor& tensor : program.tensors) {
    double tensor_bytes = tensor.type.is_float() ? 8 : tensor.type.bytes();
    for (const int64_t extent : constant_shape(tensor)) tensor_bytes *= static_cast<double>(extent);
    bytes += tensor_bytes;
  }
  return bytes;
}

void require_room_to_check(const Program& program) {
  const double needed = memory_to_check(program);
  const Allowance allowance = host_allowance();
  if (needed <= static_cast<double>(memory_ceiling(allowance))) return;
  throw InputError(
      "checking `{}` at these sizes takes {:.3g} GB, which does not fit in this machine's memory: "
      "of the {:.3g} GB that this process may use, a check gets {:.3g}",
      program.name, needed / 1e9, static_cast<double>(allowance.memory_bytes) / 1e9,
      static_cast<double>(memory_ceiling(allowance)) / 1e9);
}

}  // namespace strop
