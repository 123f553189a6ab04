#include "tests/emulator/ptx.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "tests/emulator/fault.h"
#include "tests/emulator/region.h"

namespace strop::emulator {
namespace {

using Lanes = std::span<Lane>;

float float_of(const Operand& operand) {
  return std::bit_cast<float>(static_cast<uint32_t>(operand.bits));
}

template <typename Value>
void set(const Operand& operand, Value value) {
  if (operand.output == nullptr || operand.bytes != sizeof value) {
    throw Fault("a result needs an output operand of {} bytes", sizeof value);
  }
  std::memcpy(operand.output, &value, sizeof value);
}

uint64_t aligned(const Operand& address, uint64_t bytes, const char* what) {
  if (address.bits % bytes != 0) throw Fault("{} is not aligned to {} bytes", what, bytes);
  return address.bits;
}

float from_float16(uint32_t bits) { return std::bit_cast<_Float16>(static_cast<uint16_t>(bits)); }
float from_bfloat16(uint32_t bits) { return std::bit_cast<float>(bits << 16); }

float from_tf32(uint32_t bits) {
  if ((bits & 0x1FFF) != 0) throw Fault("an operand of mma was not rounded to TF32");
  return std::bit_cast<float>(bits);
}

void widen_float16(Lanes lanes) {
  set(lanes[0].operands[0], from_float16(lanes[0].operands[1].bits));
}

void round_to_float16(Lanes lanes) {
  set(lanes[0].operands[0], static_cast<_Float16>(float_of(lanes[0].operands[1])));
}

/// d, a, b, c, membermask: d is the `a` of the lane whose number is this one's xor b.
void shuffle_butterfly(Lanes warp) {
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::vector<Operand>& operands = warp[lane].operands;
    if (operands[3].bits != kWarpSize - 1 || operands[4].bits != UINT32_MAX) {
      throw Fault("the emulator shuffles only within a whole warp");
    }
    const Lane& other = warp[lane ^ (operands[2].bits % kWarpSize)];
    set(operands[0], static_cast<uint32_t>(other.operands[1].bits));
  }
}

/// A copy may land at any time until it is awaited. So it counts as a write at both ends of that
/// time, and leaves poison in between.
template <bool kCachesAtAllLevels>
void start_copy(Lanes lanes) {
  Lane& lane = lanes[0];
  const uint64_t size = lane.operands[2].bits;
  if (size != 16 && !(kCachesAtAllLevels && (size == 4 || size == 8))) {
    throw Fault("this cp.async cannot copy {} bytes", size);
  }
  const uint64_t to = aligned(lane.operands[0], size, "the destination of cp.async");
  const uint64_t from = aligned(lane.operands[1], size, "the source of cp.async");
  const std::span<const std::byte> bytes = lane.memory->global(from, size);
  lane.uncommitted.push_back({to, {bytes.begin(), bytes.end()}});
  std::ranges::fill(lane.memory->shared(to, size, true), kPoison);
}

void commit_copies(Lanes lanes) {
  lanes[0].groups.push_back(std::exchange(lanes[0].uncommitted, {}));
}

void await_copies(Lanes lanes) {
  Lane& lane = lanes[0];
  for (; lane.groups.size() > lane.operands[0].bits; lane.groups.pop_front()) {
    for (const Lane::Copy& copy : lane.groups.front()) {
      std::ranges::copy(copy.bytes, lane.memory->shared(copy.to, copy.bytes.size(), true).begin());
    }
  }
}

/// Four registers, and an address. Lanes 8i to 8i + 7 give the rows of matrix i, which goes to
/// register i. Four consecutive lanes take a row, or a column if it is transposed, two at a time.
template <bool kTransposed>
void load_matrices(Lanes warp) {
  for (int matrix = 0; matrix < 4; ++matrix) {
    std::array<std::array<uint16_t, 8>, 8> rows{};
    for (int row = 0; row < 8; ++row) {
      const Lane& giver = warp[(8 * matrix) + row];
      const uint64_t offset = aligned(giver.operands[4], 16, "a row of ldmatrix");
      std::memcpy(rows[row].data(), giver.memory->shared(offset, 16, false).data(), 16);
    }
    const auto at = [&](int line, int place) -> uint32_t {
      return kTransposed ? rows[place][line] : rows[line][place];
    };
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int place = 2 * (lane % 4);
      set(warp[lane].operands[matrix], at(lane / 4, place) | (at(lane / 4, place + 1) << 16));
    }
  }
}

/// Where element i of a lane's fragment lies, from "Matrix Fragments for mma.m16n8k16 with floating
/// point type", and from the rows for .tf32 of "Matrix Fragments for mma.m16n8k8".
template <int kDepth>
struct Fragments {
  explicit Fragments(int lane) : group(lane >> 2), thread_in_group(lane % 4) {}

  std::pair<int, int> a(int i) const {
    if (kDepth == 8) return {i % 2 == 0 ? group : group + 8, thread_in_group + (i < 2 ? 0 : 4)};
    const bool is_upper = i < 2 || (4 <= i && i < 6);
    return {is_upper ? group : group + 8, (thread_in_group * 2) + (i & 1) + (i < 4 ? 0 : 8)};
  }
  std::pair<int, int> b(int i) const {
    if (kDepth == 8) return {thread_in_group + (i == 0 ? 0 : 4), group};
    return {(thread_in_group * 2) + (i & 1) + (i < 2 ? 0 : 8), group};
  }
  std::pair<int, int> c(int i) const {
    return {i < 2 ? group : group + 8, (thread_in_group * 2) + (i & 1)};
  }

  int group;
  int thread_in_group;
};

/// The manual leaves the rounding open, so this is as unkind as hardware is known to be: each term
/// is cut to the 25 leading places of the largest, and their sum is rounded toward zero.
float truncated_sum(std::span<const double> terms) {
  double largest = 0;
  double exact = 0;
  for (const double term : terms) {
    largest = std::max(largest, std::abs(term));
    exact += term;
  }
  if (largest == 0 || !std::isfinite(static_cast<float>(exact))) return static_cast<float>(exact);
  const double unit = std::ldexp(1, std::ilogb(largest) - 24);
  double sum = 0;
  for (const double term : terms) sum += std::trunc(term / unit) * unit;
  const auto nearest = static_cast<float>(sum);
  return std::abs(nearest) > std::abs(sum) ? std::nextafter(nearest, 0.0F) : nearest;
}

/// Four registers of D, four of A, two of B, and four of C. A register that holds two elements has
/// the first in its low half. The products join the sum in two batches.
template <int kDepth, float (*kWiden)(uint32_t)>
void multiply_matrices(Lanes warp) {
  constexpr int kInRegister = kDepth / 8;
  std::array<std::array<double, kDepth>, 16> a{};
  std::array<std::array<double, 8>, kDepth> b{};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto element = [&](int first_register, int i) {
      const Operand& operand = warp[lane].operands[first_register + (i / kInRegister)];
      return kWiden(operand.bits >> (16 * (i % kInRegister)));
    };
    for (int i = 0; i < 4 * kInRegister; ++i) {
      const auto [row, column] = Fragments<kDepth>(lane).a(i);
      a[row][column] = element(4, i);
    }
    for (int i = 0; i < 2 * kInRegister; ++i) {
      const auto [row, column] = Fragments<kDepth>(lane).b(i);
      b[row][column] = element(8, i);
    }
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (int i = 0; i < 4; ++i) {
      const auto [row, column] = Fragments<kDepth>(lane).c(i);
      float sum = float_of(warp[lane].operands[10 + i]);
      for (const int first : {0, kDepth / 2}) {
        std::array<double, (kDepth / 2) + 1> terms{sum};
        for (int k = 0; k < kDepth / 2; ++k)
          terms[k + 1] = a[row][first + k] * b[first + k][column];
        sum = truncated_sum(terms);
      }
      set(warp[lane].operands[i], sum);
    }
  }
}

std::vector<std::string> words_of(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\n,;{}[]";
  std::vector<std::string> words;
  size_t begin = 0;
  while ((begin = text.find_first_not_of(kSeparators, begin)) != std::string_view::npos) {
    begin += words.emplace_back(text.substr(begin, text.find_first_of(kSeparators, begin) - begin))
                 .size();
  }
  return words;
}

}  // namespace

struct Instruction::Opcode {
  std::string_view name;
  size_t operands;
  void (*run)(Lanes);
};

Instruction::Instruction(std::string_view text) {
  static constexpr auto kOpcodes = std::to_array<Opcode>({
      {"cvt.f32.f16", 2, widen_float16},
      {"cvt.rn.f16.f32", 2, round_to_float16},
      {"shfl.sync.bfly.b32", 5, shuffle_butterfly},
      {"cp.async.cg.shared.global", 3, start_copy<false>},
      {"cp.async.ca.shared.global", 3, start_copy<true>},
      {"cp.async.commit_group", 0, commit_copies},
      {"cp.async.wait_group", 1, await_copies},
      {"ldmatrix.sync.aligned.m8n8.x4.shared.b16", 5, load_matrices<false>},
      {"ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16", 5, load_matrices<true>},
      {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", 14,
       multiply_matrices<16, from_float16>},
      {"mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32", 14,
       multiply_matrices<16, from_bfloat16>},
      {"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", 14, multiply_matrices<8, from_tf32>},
  });
  const std::vector<std::string> words = words_of(text);
  const auto found = std::ranges::find(kOpcodes, words.at(0), &Opcode::name);
  if (found == kOpcodes.end() || words.size() != found->operands + 1) {
    throw Fault("the emulator does not know the instruction `{}`", text);
  }
  opcode_ = &*found;
  for (const std::string& word : std::span(words).subspan(1)) {
    const bool is_literal = !word.starts_with('%');
    arguments_.push_back({is_literal, std::stoull(word.substr(is_literal ? 0 : 1), nullptr, 0)});
  }
}

bool Instruction::is_collective() const {
  return opcode_->name.find(".sync.") != std::string_view::npos;
}

void Instruction::issue(std::span<const Operand> operands, Lane& lane) const {
  lane.operands.clear();
  for (const auto [is_literal, value] : arguments_) {
    if (!is_literal && value >= operands.size()) throw Fault("there is no operand %{}", value);
    lane.operands.push_back(is_literal ? Operand{.bits = value} : operands[value]);
  }
}

void Instruction::run(std::span<Lane> lanes) const { opcode_->run(lanes); }

}  // namespace strop::emulator
