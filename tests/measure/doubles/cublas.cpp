// The part of cuBLAS that Strop calls, on the emulated driver's memory. Matrices are column-major,
// and what cuBLAS's manual does not allow is refused.
#include <optional>

#include "core/ir/array.h"
#include "core/runtime/cuda_driver.h"

namespace {

using strop::Array;
using strop::Type;

constexpr int kSuccess = 0;
constexpr int kNotInitialized = 1;
constexpr int kInvalidValue = 7;
constexpr int kExecutionFailed = 13;
constexpr int kNotSupported = 15;
constexpr int kComputeInFloat32 = 68;
constexpr int kComputeInFloat64 = 70;

struct Handle {
  void* stream = nullptr;
};

std::optional<Type> type_of(int data_type) {
  switch (data_type) {
    case 0: return Type::float32();
    case 1: return Type::float64();
    case 2: return Type::float16();
    case 14: return Type::bfloat16();
    default: return std::nullopt;
  }
}

bool is_supported(std::optional<Type> operands, std::optional<Type> result, int compute_type) {
  if (!operands || !result) return false;
  const bool widens = operands->bits == 16 && result == Type::float32();
  return (operands == result || widens) &&
         compute_type == (result == Type::float64() ? kComputeInFloat64 : kComputeInFloat32);
}

/// A copy of a matrix that, after its operation, has those rows and columns.
struct Matrix {
  Matrix(Type type, bool transposed, int rows, int columns, int stride)
      : elements(type, {transposed ? rows : columns, stride}),
        transposed(transposed),
        fits(stride >= (transposed ? columns : rows)) {}

  int64_t offset(int row, int column) const {
    return ((transposed ? row : column) * elements.shape()[1]) + (transposed ? column : row);
  }
  double at(int row, int column) const { return elements.real(offset(row, column)); }
  bool read(void* from, void* stream) {
    return strop_cuda_driver()->read(elements.data(), from, elements.size_bytes(), stream) == 0;
  }
  bool write(void* to, void* stream) const {
    return strop_cuda_driver()->write(to, elements.data(), elements.size_bytes(), stream) == 0 &&
           strop_cuda_driver()->synchronize_stream(stream) == 0;
  }

  Array elements;
  bool transposed;
  bool fits;
};

double scalar(const void* value, int compute_type) {
  return compute_type == kComputeInFloat64 ? *static_cast<const double*>(value)
                                           : *static_cast<const float*>(value);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the library's.
extern "C" {

int cublasCreate_v2(Handle** handle) {
  void* context = nullptr;
  if (strop_cuda_driver()->current_context(&context) != 0 || context == nullptr) {
    return kNotInitialized;
  }
  *handle = new Handle;
  return kSuccess;
}

int cublasDestroy_v2(Handle* handle) {
  delete handle;
  return kSuccess;
}

int cublasSetStream_v2(Handle* handle, void* stream) {
  handle->stream = stream;
  return kSuccess;
}

int cublasGetVersion_v2(Handle* /*handle*/, int* version) {
  *version = 130102;
  return kSuccess;
}

int cublasGemmEx(Handle* handle, int a_operation, int b_operation, int m, int n, int k,
                 const void* alpha, void* a, int a_type, int a_stride, void* b, int b_type,
                 int b_stride, const void* beta, void* c, int c_type, int c_stride,
                 int compute_type, int /*algorithm*/) {
  if (a_type != b_type || !is_supported(type_of(a_type), type_of(c_type), compute_type)) {
    return kNotSupported;
  }
  Matrix left(type_of(a_type).value(), a_operation != 0, m, k, a_stride);
  Matrix right(type_of(b_type).value(), b_operation != 0, k, n, b_stride);
  Matrix result(type_of(c_type).value(), false, m, n, c_stride);
  if (!left.fits || !right.fits || !result.fits) return kInvalidValue;
  void* stream = handle->stream;
  if (!left.read(a, stream) || !right.read(b, stream) || !result.read(c, stream)) {
    return kExecutionFailed;
  }
  const double kept = scalar(beta, compute_type);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int l = 0; l < k; ++l) sum += left.at(i, l) * right.at(l, j);
      sum *= scalar(alpha, compute_type);
      result.elements.set_real(result.offset(i, j),
                               kept == 0 ? sum : sum + (kept * result.at(i, j)));
    }
  }
  return result.write(c, stream) ? kSuccess : kExecutionFailed;
}
}
// NOLINTEND(readability-identifier-naming)
