#include <cstddef>

#include "core/support/error.h"
#include "measure/vendor/shared_library.h"
#include "tools/gpu_kit/peer.h"

namespace strop::bench {
namespace {

// From clblast_c.h.
constexpr int kSuccess = 0;
constexpr int kRowMajor = 101;
constexpr int kNotTransposed = 111;

using Sgemm = int(int layout, int a_transposed, int b_transposed, size_t m, size_t n, size_t k,
                  float alpha, void* a, size_t a_offset, size_t a_stride, void* b, size_t b_offset,
                  size_t b_stride, float beta, void* c, size_t c_offset, size_t c_stride,
                  void** queue, void** event);

}  // namespace

Peer clblast_matmul(const Matmul& matmul, const Device& device) {
  if (matmul.operand_type != Type::float32()) {
    throw InputError("CLBlast has no float32 product of {} matrices",
                     to_string(matmul.operand_type));
  }
  const SharedLibrary library("libclblast.so.1");
  const auto enqueue = [=, sgemm = library.function<Sgemm>("CLBlastSgemm")] {
    void* queue = device.queue();
    const int status = sgemm(kRowMajor, kNotTransposed, kNotTransposed, matmul.m, matmul.n,
                             matmul.k, 1, matmul.a.handle(), 0, matmul.k, matmul.b.handle(), 0,
                             matmul.n, 0, matmul.c.handle(), 0, matmul.n, &queue, nullptr);
    if (status != kSuccess) throw Error("CLBlast cannot multiply: status {}", status);
  };
  return {"CLBlast", enqueue};
}

}  // namespace strop::bench
