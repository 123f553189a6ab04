// Times one schedule of a library op beside its peers, and prints for each the cells of a Markdown
// row: time, rate, peer and ratio.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <random>

#include "core/compile/gpu_code.h"
#include "core/frontend/ops.h"
#include "core/interp/test_data.h"
#include "core/runtime/abi.h"
#include "core/schedule/text.h"
#include "measure/arguments.h"
#include "measure/pairing.h"
#include "measure/stopwatch.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/input/values.h"
#include "tools/gpu_kit/peer.h"
#include "ui/units.h"

namespace strop::bench {
namespace {

constexpr double kTurnSeconds = 0.01;
constexpr double kLeastSeconds = 1;
constexpr size_t kLeastRounds = 9;

/// In a turn of `add`, which is there to show what a launch costs.
constexpr int64_t kLaunches = 1000;

/// A kernel on a device, with memory for its tensors.
class Subject {
 public:
  /// `sized` is specialized for `sizes`.
  Subject(const Program& sized, const Sizes& sizes, const Steps& steps, const Target& target)
      : program_(sized),
        sizes_(size_values(sized, sizes)),
        device_(target.gpu->api, target.gpu->ordinal),
        object_(compile_for_gpu(sized, steps, target).object),
        kernel_(object_, device_) {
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

  Peer by_hand() const { return launch_by_hand(object_, handles_, sizes_, device_); }

  void enqueue() const {
    const int status = kernel_(handles_, sizes_);
    if (status != STROP_OK) throw Error("Strop's kernel failed: {}", describe_gpu_status(status));
  }

 private:
  Program program_;
  std::vector<int64_t> sizes_;
  Device device_;
  std::string object_;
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
  fmt::print(stderr, "{} agrees with Strop\n", peer.name);
}

/// For a peer that may not be installed.
template <typename Load>
auto if_present(const Load& load) -> std::optional<decltype(load())> {
  try {
    return load();
  } catch (const Error& error) {
    fmt::print(stderr, "going on without a peer: {}\n", error.what());
    return std::nullopt;
  }
}

Peer load_blas(const Subject& subject, const Sizes& sizes) {
  const Program& program = subject.program();
  const Matmul matmul{.operand_type = program.tensor(program.parameters.front().tensor()).type,
                      .m = sizes.at("M"),
                      .n = sizes.at("N"),
                      .k = sizes.at("K"),
                      .a = subject.input(0),
                      .b = subject.input(1),
                      .c = subject.output()};
  const bool is_cuda = subject.device().info().gpu.api == GpuApi::Cuda;
  return (is_cuda ? cublas_matmul : clblast_matmul)(matmul, subject.device());
}

Turn turn_on(const Device& device, const std::function<void()>& enqueue) {
  return [=](int64_t calls) {
    return device.time([&] {
      for (int64_t call = 0; call < calls; ++call) enqueue();
    });
  };
}

/// A norm reads its input and writes as much, so a copy is the fastest that it could be. `pytorch`
/// is the command that runs time_pytorch.py, or empty.
std::vector<TimedPeer> peers_of_norm(const Subject& subject, const Sizes& sizes,
                                     std::vector<std::string> pytorch) {
  const auto copy = [&] { subject.output().copy_from(subject.input(0)); };
  std::vector<TimedPeer> peers{{"device copy", turn_on(subject.device(), copy)}};
  if (pytorch.empty()) return peers;
  const Program& program = subject.program();
  pytorch.insert(pytorch.end(),
                 {program.name, to_string(program.tensor(program.parameters[0].tensor()).type),
                  std::to_string(sizes.at("R")), std::to_string(sizes.at("C")),
                  std::to_string(subject.device().info().gpu.ordinal)});
  if (const auto peer = if_present([&] { return other_process(pytorch); })) peers.push_back(*peer);
  return peers;
}

std::vector<TimedPeer> find_peers(const Subject& subject, const Sizes& sizes,
                                  const std::vector<std::string>& pytorch) {
  const std::string& op = subject.program().name;
  if (op != "matmul" && op != "add") return peers_of_norm(subject, sizes, pytorch);
  const std::optional<Peer> peer =
      op == "add" ? subject.by_hand() : if_present([&] { return load_blas(subject, sizes); });
  if (!peer) return {};
  check_agreement(subject, *peer);
  return {{peer->name, turn_on(subject.device(), peer->enqueue)}};
}

/// Each sample is a turn of `calls`, or else of enough to take a moment.
Sampler make_sampler(const Turn& turn, std::optional<int64_t> calls) {
  turn(1);  // The first call may build or load code.
  if (!calls) calls = static_cast<int64_t>(std::ceil(kTurnSeconds / std::max(turn(1), 1e-6)));
  return [=] { return turn(*calls) / static_cast<double>(*calls); };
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

void compare(const Subject& subject, const Sizes& sizes, const std::vector<std::string>& pytorch) {
  const std::vector<TimedPeer> peers = find_peers(subject, sizes, pytorch);
  subject.load(DataKind::Continuous);
  const auto calls = subject.program().name == "add" ? std::optional(kLaunches) : std::nullopt;
  const Sampler ours = make_sampler(turn_on(subject.device(), [&] { subject.enqueue(); }), calls);
  const Work work = count_work(subject.program());
  const auto print = [&](double seconds, const std::string& peer_and_ratio) {
    fmt::print("{} | {} | {}\n", format_seconds(seconds),
               format_rate(work.operations, work.bytes, seconds), peer_and_ratio);
  };
  if (peers.empty()) print(time_in_pairs(ours, ours).seconds, "none found | -");
  for (const auto& [name, turn] : peers) {
    const Timing timing = time_in_pairs(ours, make_sampler(turn, calls));
    print(timing.seconds, fmt::format("{} | {:.2f}", name, timing.ratio));
  }
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 5) {
    throw InputError("give TARGET OP TYPE SIZES SCHEDULE_FILE [PYTHON time_pytorch.py]");
  }
  const Target target = resolve_target(arguments[0], /*threads=*/1);
  if (!target.gpu) throw InputError("`{}` is not a GPU", arguments[0]);
  const std::string& op = arguments[1];
  if (op != "matmul" && op != "layernorm" && op != "softmax" &&
      (op != "add" || target.gpu->api != GpuApi::Cuda)) {
    throw InputError("`{}` has no peer; matmul, layernorm, softmax and CUDA's add do", op);
  }
  const Program program = op_program(op, {{"type", arguments[2]}});
  const Sizes sizes = cli::parse_sizes(arguments[3]);
  cli::require_all_sizes(program, sizes);
  const Program sized = specialize(program, sizes);
  compare(Subject(sized, sizes, parse_schedule(read_source(arguments[4]), sized), target), sizes,
          {arguments.begin() + 5, arguments.end()});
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
