// Sizes that may be ranges, as in `M=1..512,N=768`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/ir/program.h"

namespace strop::cli {

/// The most that one plan, or one flag, may stand for.
constexpr size_t kMostShapes = 10'000;

/// Both ends belong to it.
struct SizeRange {
  int64_t low = 0;
  int64_t high = 0;
};

using SizeRanges = std::map<std::string, SizeRange>;

/// `128` or `1..512`, for the size of that name. Each throws an InputError that names the cause.
SizeRange parse_size_range(const std::string& name, std::string_view text);
SizeRanges parse_size_ranges(std::string_view text);

/// Whether the shape has each of these sizes, with a value in its range.
bool lie_within(const Sizes& shape, const SizeRanges& ranges);

/// The values to tune for a range, ascending: its ends, and the powers of four that are at least a
/// factor of two from both. A range that goes on from zero starts at 1, as zero needs no tuning.
std::vector<int64_t> buckets(SizeRange range);

/// Each of the shapes with each of the values, which vary fastest. Throws InputError if that
/// makes more sizes than a kernel can have.
std::vector<Sizes> combine_sizes(std::vector<Sizes> shapes, const std::string& name,
                                 const std::vector<int64_t>& values);

/// Every combination of the ranges' buckets. Throws InputError if there are over kMostShapes.
std::vector<Sizes> bucket_shapes(const SizeRanges& ranges);

}  // namespace strop::cli
