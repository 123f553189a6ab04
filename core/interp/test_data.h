#pragma once

#include <cstdint>
#include <string_view>

#include "core/interp/interpreter.h"
#include "core/interp/pattern.h"
#include "core/ir/program.h"

namespace strop {

/// The kinds of input that candidates are tried on. Each exposes faults that the others hide.
enum class DataKind : uint8_t {
  SmallIntegers,  ///< Of both signs and never zero. Sums are exact, so one wrong term shows.
  Continuous,     ///< Positive, so in most functions' domains, and with a mean far from zero.
  Negative,       ///< Padding with zeros wins a maximum of these.
  Extreme,        ///< Continuous, with a few NaNs, infinities and ends of integer ranges.
};

/// For messages: "small integers".
std::string_view describe(DataKind kind);

/// An array for each parameter that a fully specialized program reads. One that is plainly a
/// subscript is spread over its range, but for the extremes. Nothing else makes the data valid.
NamedArrays make_test_data(const Program& program, DataKind kind, uint64_t seed);

/// Such data, but for the extremes, in about a hundred values for each parameter of any size.
DataPatterns make_test_patterns(const Program& program, DataKind kind);

}  // namespace strop
