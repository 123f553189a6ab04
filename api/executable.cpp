#include "api/executable.h"

#include <algorithm>

#include "api/bridge.h"
#include "core/compile/kernel.h"
#include "core/ir/constant_inputs.h"
#include "core/runtime/runtime.h"

namespace strop::api {
namespace {

class CpuCode final : public Executable {
 public:
  CpuCode(const std::string& object, std::set<std::string> constants, int threads)
      : kernel_(object),
        object_(constants.empty() ? "" : object),
        constants_(std::move(constants)),
        threads_(threads) {}

  int run(std::span<void* const> arguments, std::span<const int64_t> sizes,
          void* /*stream*/) const override {
    return kernel_.run_on(threads_, arguments, sizes);
  }

  std::shared_ptr<const Executable> packed(const std::set<std::string>& inputs,
                                           std::span<void* const> arguments,
                                           std::span<const int64_t> sizes) const override {
    if (constants_.empty() || !std::ranges::includes(inputs, constants_)) return nullptr;
    const auto code = std::make_shared<CpuCode>(object_, constants_, threads_);
    const int status = code->kernel_.pack(arguments, sizes);
    if (status != STROP_OK) throw Error(describe(status));
    return code;
  }

 private:
  Kernel kernel_;
  std::string object_;  ///< Kept if there are constants, to load again for each set of values.
  std::set<std::string> constants_;
  int threads_;
};

class GpuCode final : public Executable {
 public:
  GpuCode(const std::string& object, const Device& device) : kernel_(object, device) {}

  int run(std::span<void* const> arguments, std::span<const int64_t> sizes,
          void* stream) const override {
    return kernel_(arguments, sizes, stream);
  }

  std::string describe(int status) const override { return describe_gpu_status(status); }

 private:
  GpuKernel kernel_;
};

}  // namespace

std::string Executable::describe(int status) const { return strop_error_string(status); }

std::shared_ptr<const Executable> Executable::packed(const std::set<std::string>& /*inputs*/,
                                                     std::span<void* const> /*arguments*/,
                                                     std::span<const int64_t> /*sizes*/) const {
  return nullptr;
}

std::shared_ptr<const Executable> compile(const Program& program, const Steps& steps,
                                          const dsl::Target& target) {
  const std::string object = compile_object(program, steps, to_internal(target));
  if (target.is_gpu()) return std::make_shared<GpuCode>(object, Access::device(target));
  return std::make_shared<CpuCode>(object, constant_inputs(program), target.threads());
}

}  // namespace strop::api
