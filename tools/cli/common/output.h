// What several commands print in the same way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ir/program.h"
#include "core/target/target.h"
#include "ui/json.h"

namespace strop::cli {

/// One document on standard output.
void print_json(const Json& document);

/// Throws Error if standard output cannot be written.
void flush_output();

/// A remark on standard error, about something that does not stop the command.
void print_note(std::string_view message);

/// Complete messages about a source, on standard error.
void print_warnings(const std::vector<std::string>& messages);

/// Remarks on each output that has no elements, though no size is 0.
void note_empty_outputs(const Program& program, const Sizes& sizes);

/// `matmul M=128,K=768,N=768`.
std::string describe_shape(const Program& program, const Sizes& sizes);

/// `cpu:avx2, 2 threads`, or `opencl`.
std::string describe_target(const Target& target);

/// The speed of one call, in GFLOP/s or GB/s.
std::string describe_rate(const Program& program, const Sizes& sizes, double seconds);

/// `matmul(float32(M, K) A, float32(K, N) B) -> (float32(M, N) C)`.
std::string signature_text(const Program& program);

/// The same as the members of an object: `name`, `sizes`, `inputs` and `outputs`.
std::vector<Json::Member> signature_members(const Program& program);

}  // namespace strop::cli
