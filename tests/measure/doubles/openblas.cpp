// An OpenBLAS that cannot be trusted. STROP_BLAS_FAULT says whether its matmul crashes or hangs.
// Otherwise it does nothing.
#include <unistd.h>

#include <cstdlib>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): the names are the library's.
extern "C" {

const char* openblas_get_config() { return "OpenBLAS 0.0"; }
const char* openblas_get_corename() { return "Nothing"; }

void cblas_sgemm() {
  const char* fault = std::getenv("STROP_BLAS_FAULT");
  if (fault == nullptr) return;
  if (std::string_view(fault) == "crash") std::abort();
  while (std::string_view(fault) == "hang") pause();
}
}
// NOLINTEND(readability-identifier-naming)
