#pragma once

#include <span>
#include <string_view>

namespace strop::gpu_source {

/// A function of the generated source, which is printed if it is used, once for each choice of its
/// types. In its text:
///
///     $define           begins a function, and $self is its name
///     $T $R             are its first and its second type
///     $U                is unsigned, and as wide as the wider of $T and int
///     $H                is 64 bits wide, with the sign of $T
///     $lowest $highest  are the ends of $T
///     $f                ends the name of a math function of $T
///     $mma              is PTX's `mma` for factors of $T
///     $ulong            is uint64, and $status the parameter of that name
///     $to_float         reads a uint32 as a float32, and $to_bits goes back
///
/// and any other `$name` is that helper, for the same types.
struct Helper {
  std::string_view name;
  std::string_view text;
};

std::span<const Helper> common_helpers();
std::span<const Helper> cuda_helpers();
std::span<const Helper> opencl_helpers();

/// These stand in for the others where $T is a pair of words.
std::span<const Helper> pair_helpers();

}  // namespace strop::gpu_source
