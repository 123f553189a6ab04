#include <memory>

#include "core/runtime/cuda_driver.h"
#include "tools/bench/shared_library.h"
#include "tools/gpu_kit/peer.h"

namespace strop::bench {
namespace {

// From cublas_api.h and library_types.h, whose enumerations are all passed as an int.
constexpr int kSuccess = 0;
constexpr int kNotTransposed = 0;
constexpr int kComputeInFloat32 = 68;  ///< Which rules out TF32, in the default math mode.
constexpr int kDefaultAlgorithm = -1;
constexpr int kFloat32 = 0;
constexpr int kFloat16 = 2;
constexpr int kBFloat16 = 14;

using GemmEx = int(void* handle, int a_transposed, int b_transposed, int m, int n, int k,
                   const void* alpha, const void* a, int a_type, int a_stride, const void* b,
                   int b_type, int b_stride, const void* beta, void* c, int c_type, int c_stride,
                   int compute_type, int algorithm);

void check(int status, std::string_view action) {
  if (status != kSuccess) throw Error("cuBLAS cannot {}: status {}", action, status);
}

int data_type(Type type) {
  if (type == Type::float32()) return kFloat32;
  if (type == Type::float16()) return kFloat16;
  if (type == Type::bfloat16()) return kBFloat16;
  throw InputError("cuBLAS has no float32 product of {} matrices", to_string(type));
}

/// cuBLAS works in the thread's current context, so this one stays current.
void enter_context(const Device& device) {
  void* context = nullptr;
  check(strop_cuda_context(device.queue(), &context), "find the stream's context");
  check(strop_cuda_driver()->push_context(context), "enter the stream's context");
}

}  // namespace

Peer cublas_matmul(const Matmul& matmul, const Device& device) {
  const int type = data_type(matmul.operand_type);
  const SharedLibrary library("libcublas.so.13");
  enter_context(device);
  void* created = nullptr;
  check(library.function<int(void**)>("cublasCreate_v2")(&created), "start");
  const std::shared_ptr<void> handle(created, library.function<int(void*)>("cublasDestroy_v2"));
  check(library.function<int(void*, void*)>("cublasSetStream_v2")(created, device.queue()),
        "take the stream");
  int version = 0;
  check(library.function<int(void*, int*)>("cublasGetVersion_v2")(created, &version),
        "tell its version");

  // cuBLAS is column-major, so it sees each matrix transposed, and Cᵀ = Bᵀ Aᵀ.
  const auto enqueue = [=, gemm = library.function<GemmEx>("cublasGemmEx")] {
    const float one = 1;
    const float zero = 0;
    const auto m = static_cast<int>(matmul.m);
    const auto n = static_cast<int>(matmul.n);
    const auto k = static_cast<int>(matmul.k);
    check(gemm(handle.get(), kNotTransposed, kNotTransposed, n, m, k, &one, matmul.b.handle(), type,
               n, matmul.a.handle(), type, k, &zero, matmul.c.handle(), kFloat32, n,
               kComputeInFloat32, kDefaultAlgorithm),
          "multiply");
  };
  return {fmt::format("cuBLAS {}.{}.{}", version / 10000, version / 100 % 100, version % 100),
          enqueue};
}

}  // namespace strop::bench
