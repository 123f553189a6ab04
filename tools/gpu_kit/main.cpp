// Times one schedule of a library op beside its peer, on the same device buffers, and prints the
// cells of a Markdown row: time, rate, peer and ratio.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <random>

#include "core/compile/gpu_code.h"
#include "core/frontend/ops.h"
#include "core/runtime/abi.h"
#include "core/schedule/text.h"
#include "measure/pairing.h"
#include "measure/stopwatch.h"
#include "measure/test_data.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/input/values.h"
#include "tools/gpu_kit/peer.h"
#include "ui/units.h"

namespace strop::bench {
namespace {

constexpr double kTurnSeconds = 0.01;
constexpr double kLeastSeconds = 1;
constexpr size_t kLeastRounds = 9;

/// A kernel on a device, with memory for its tensors.
class Subject {
 public:
  /// `sized` is specialized for `sizes`.
  Subject(const Program& sized, const Sizes& sizes, const Steps& steps, const Target& target)
      : program_(sized),
        sizes_(size_values(sized, sizes)),
        device_(target.gpu->api, target.gpu->ordinal),
        kernel_(compile_for_gpu(sized, steps, target).object, device_) {
    for (const Parameter& parameter : sized.parameters) {
      const Tensor& tensor = sized.tensor(parameter.tensor());
      int64_t bytes = tensor.type.bytes();
      for (const int64_t extent : constant_shape(tensor)) bytes *= extent;
      buffers_.push_back(device_.allocate(bytes));
      handles_.push_back(buffers_.back().handle());
    }
  }

  const Program& program() const { return program_; }
  const Device& device() const { return device_; }
  const DeviceBuffer& input(size_t position) const { return buffers_.at(position); }
  const DeviceBuffer& output() const { return buffers_.back(); }

  void load(DataKind kind) const {
    const Inputs inputs = make_test_data(program_, kind, /*seed=*/0);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Array& array = inputs.at(program_.parameters[i].name);
      input(i).write({array.data(), array.size_bytes()});
    }
  }

  void enqueue() const {
    const int status = kernel_(handles_, sizes_);
    if (status != STROP_OK) throw Error("Strop's kernel failed: {}", describe_gpu_status(status));
  }

 private:
  Program program_;
  std::vector<int64_t> sizes_;
  Device device_;
  GpuKernel kernel_;
  std::vector<DeviceBuffer> buffers_;
  std::vector<void*> handles_;
};

std::vector<float> answer_of(const std::function<void()>& enqueue, const DeviceBuffer& output) {
  output.fill(std::byte{0xFF});  // NaNs, which equal nothing.
  enqueue();
  std::vector<float> answer(output.bytes() / sizeof(float));
  output.read(std::as_writable_bytes(std::span(answer)));
  return answer;
}

/// Sums of small integers are exact in any order, so the answers must be equal.
void check_agreement(const Subject& subject, const Peer& peer) {
  subject.load(DataKind::SmallIntegers);
  const std::vector<float> ours = answer_of([&] { subject.enqueue(); }, subject.output());
  const std::vector<float> theirs = answer_of(peer.enqueue, subject.output());
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (our != ours.end()) {
    throw Error("element {} is {} from Strop and {} from {}", our - ours.begin(), *our, *their,
                peer.name);
  }
}

std::optional<Peer> load_blas(const Subject& subject, const Sizes& sizes) {
  const Program& program = subject.program();
  const Matmul matmul{.operand_type = program.tensor(program.parameters.front().tensor()).type,
                      .m = sizes.at("M"),
                      .n = sizes.at("N"),
                      .k = sizes.at("K"),
                      .a = subject.input(0),
                      .b = subject.input(1),
                      .c = subject.output()};
  const bool is_cuda = subject.device().info().gpu.api == GpuApi::Cuda;
  try {
    return (is_cuda ? cublas_matmul : clblast_matmul)(matmul, subject.device());
  } catch (const Error& error) {
    fmt::print(stderr, "going on without a peer: {}\n", error.what());
    return std::nullopt;
  }
}

/// A norm reads its input and writes as much, so a copy is the fastest that it could be.
std::optional<Peer> find_peer(const Subject& subject, const Sizes& sizes) {
  if (subject.program().name != "matmul") {
    return Peer{"device copy", [&] { subject.output().copy_from(subject.input(0)); }};
  }
  std::optional<Peer> blas = load_blas(subject, sizes);
  if (blas) check_agreement(subject, *blas);
  return blas;
}

/// Each sample is a short turn of calls, back to back.
Sampler make_sampler(const Device& device, const std::function<void()>& enqueue) {
  device.time(enqueue);  // The first call may build or load code.
  const auto calls =
      static_cast<int64_t>(std::ceil(kTurnSeconds / std::max(device.time(enqueue), 1e-6)));
  const auto turn = [=] {
    for (int64_t call = 0; call < calls; ++call) enqueue();
  };
  return [=] { return device.time(turn) / static_cast<double>(calls); };
}

struct Timing {
  double seconds = 0;  ///< Of one call of Strop's kernel.
  double ratio = 0;    ///< The peer's time over Strop's.
};

Timing time_in_pairs(const Sampler& ours, const Sampler& theirs) {
  Pairing pairing(std::random_device{}());
  std::vector<double> times;
  std::vector<double> ratios;
  const Stopwatch total;
  while (times.size() < kLeastRounds || total.seconds() < kLeastSeconds) {
    // Told that rounds are long, it plays the fewest at a time.
    for (const PairedRound& round : pairing.compare(ours, theirs, kLeastSeconds).rounds) {
      times.push_back(round.candidate);
      ratios.push_back(round.incumbent / round.candidate);
    }
  }
  return {median(times), median(ratios)};
}

void compare(const Subject& subject, const Sizes& sizes) {
  const std::optional<Peer> peer = find_peer(subject, sizes);
  subject.load(DataKind::Continuous);
  const Sampler ours = make_sampler(subject.device(), [&] { subject.enqueue(); });
  const Timing timing =
      time_in_pairs(ours, peer ? make_sampler(subject.device(), peer->enqueue) : ours);
  const Work work = count_work(subject.program());
  fmt::print("{} | {} | {}\n", format_seconds(timing.seconds),
             format_rate(work.operations, work.bytes, timing.seconds),
             peer ? fmt::format("{} | {:.2f}", peer->name, timing.ratio) : "none found | -");
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) throw InputError("give TARGET OP TYPE SIZES SCHEDULE_FILE");
  const Target target = resolve_target(arguments[0], /*threads=*/1);
  if (!target.gpu) throw InputError("`{}` is not a GPU", arguments[0]);
  const std::string& op = arguments[1];
  if (op != "matmul" && op != "layernorm" && op != "softmax") {
    throw InputError("`{}` has no peer; matmul, layernorm and softmax do", op);
  }
  const Program program = op_program(op, {{"type", arguments[2]}});
  const Sizes sizes = cli::parse_sizes(arguments[3]);
  cli::require_all_sizes(program, sizes);
  const Program sized = specialize(program, sizes);
  compare(Subject(sized, sizes, parse_schedule(read_source(arguments[4]), sized), target), sizes);
}

}  // namespace
}  // namespace strop::bench

int main(int argc, char** argv) {
  try {
    strop::bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "strop_peers: error: %s\n", error.what());
    return 1;
  }
}
