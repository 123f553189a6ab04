#include <cstring>
#include <memory>

#include "core/runtime/abi.h"
#include "core/runtime/cuda_driver.h"
#include "core/runtime/plan.h"
#include "core/support/error.h"
#include "measure/vendor/cublas.h"
#include "tools/gpu_kit/peer.h"

namespace strop::bench {
namespace {

const StropCudaDriver& cuda() { return *strop_cuda_driver(); }

void check(int result, std::string_view action) {
  if (result != kCudaSuccess) throw Error("CUDA cannot {}: {}", action, strop_cuda_error(result));
}

template <typename Element>
std::span<const Element> part_of(const StropPlan& plan, StropPart part) {
  return {static_cast<const Element*>(strop_part(&plan, part)), static_cast<size_t>(part.count)};
}

/// The arguments of one `cuLaunchKernel`, worked out once.
class HandLaunch {
 public:
  HandLaunch(const StropPlan& plan, std::span<void* const> tensors, std::span<const int64_t> sizes,
             void* stream)
      : stream_(stream) {
    if (plan.launches.count != 1) throw Error("the kernel is not one launch");
    launch_ = part_of<StropLaunch>(plan, plan.launches).front();
    std::vector<int64_t> bytes(plan.operands.count);
    if (strop_settle_plan(&plan, sizes.data(), &grid_, bytes.data()) != STROP_OK) {
      throw Error("the kernel refuses its sizes");
    }
    for (const int64_t number : part_of<int64_t>(plan, launch_.arguments)) {
      const StropOperand& operand = part_of<StropOperand>(plan, plan.operands)[number];
      if (operand.kind != STROP_TENSOR_OPERAND && operand.kind != STROP_SIZE_OPERAND) {
        throw Error("the kernel takes more than tensors and sizes");
      }
      values_.push_back(operand.kind == STROP_SIZE_OPERAND
                            ? sizes[operand.position]
                            : reinterpret_cast<int64_t>(tensors[operand.position]));
    }
    for (int64_t& value : values_) arguments_.push_back(&value);

    void* module = nullptr;
    check(cuda().load_module(&module, strop_part(&plan, plan.binary)), "load the kernel");
    module_.reset(module, cuda().unload_module);
    const auto* symbol = static_cast<const char*>(strop_part(&plan, launch_.symbol));
    check(cuda().get_function(&function_, module, symbol), "find the kernel");
  }

  void enqueue() {
    const int64_t* block = launch_.block;
    check(cuda().launch(function_, grid_[0], grid_[1], grid_[2], block[0], block[1], block[2],
                        launch_.shared_bytes, stream_, arguments_.data(), nullptr),
          "launch the kernel");
  }

 private:
  void* stream_;
  StropLaunch launch_{};
  int64_t grid_[3]{};  // NOLINT(modernize-avoid-c-arrays): the runtime is C.
  std::vector<int64_t> values_;
  std::vector<void*> arguments_;
  std::shared_ptr<void> module_;
  void* function_ = nullptr;
};

}  // namespace

Peer launch_by_hand(const std::string& object, std::span<void* const> tensors,
                    std::span<const int64_t> sizes, const Device& device) {
  std::vector<int64_t> words(object.size() / sizeof(int64_t));
  std::memcpy(words.data(), object.data(), words.size() * sizeof(int64_t));
  enter_context(device);
  const auto launch = std::make_shared<HandLaunch>(
      *reinterpret_cast<const StropPlan*>(words.data()), tensors, sizes, device.queue());
  return {"launched by hand", [launch] { launch->enqueue(); }};
}

}  // namespace strop::bench
