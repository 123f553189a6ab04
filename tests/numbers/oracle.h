// The rules for casts, worked out with none of Strop's own arithmetic.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/array.h"

namespace strop {

/// Holds every value of every stored type exactly.
using Exact = long double;

Type type_of(const std::string& name);

Exact value_of_bits(Type type, uint64_t bits);
Exact expected_cast(Type from, Type to, Exact value);

/// The element's value. Its spare bits count, so that a wrong one shows.
Exact element_of(const Array& array, int64_t offset);

Array array_of_bits(Type type, const std::vector<uint64_t>& bits);
Array array_of(const std::string& type, const std::vector<Exact>& values);

/// The type's ends, ties between the values of other types, and the neighbours of all those. Their
/// count is a multiple of any vector's.
std::vector<uint64_t> edge_bits(Type type);

/// Tells zeros apart by their sign, and takes all NaNs as one.
bool same(Exact a, Exact b);

}  // namespace strop
