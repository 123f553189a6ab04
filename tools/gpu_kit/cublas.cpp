#include "measure/vendor/cublas.h"

#include "core/support/error.h"
#include "tools/gpu_kit/peer.h"

namespace strop::bench {

Peer cublas_matmul(const Matmul& matmul, const Device& device) {
  const Gemm gemm{.m = static_cast<int>(matmul.m),
                  .n = static_cast<int>(matmul.n),
                  .k = static_cast<int>(matmul.k),
                  .a = {matmul.a.handle()},
                  .b = {matmul.b.handle()},
                  .c = matmul.c.handle(),
                  .operand_type = matmul.operand_type};
  if (!Cublas::takes(gemm)) {
    throw InputError("cuBLAS has no float32 product of {} matrices", to_string(gemm.operand_type));
  }
  const Cublas cublas(device);
  return {"cuBLAS " + cublas.version(), [=] { cublas.enqueue(gemm); }};
}

}  // namespace strop::bench
