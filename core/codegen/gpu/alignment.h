// CUDA moves a vector at once only if it is aligned, and a caller's tensors may lie anywhere.
#pragma once

#include <optional>

#include "core/codegen/gpu/scope.h"

namespace strop::gpu_source {

/// How many of a copy's elements move together.
int64_t vector_length(const Scope& scope, const Intrinsic& copy);

/// One test, alike for all threads, of the copies in the loop whose alignment depends on a tensor's
/// start and a size alone. Absent if there are none, if the scope has made the test already, or if
/// the loop holds a barrier or a wait, and so is too much to print twice.
std::optional<Code> test_alignment(const Scope& scope, const For& loop);

/// Whether the vectors of a copy are aligned. Absent if they are known to be.
std::optional<Code> test_alignment(const Scope& scope, const Intrinsic& copy);

}  // namespace strop::gpu_source
