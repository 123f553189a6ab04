// The op library: templates of index notation, in the folder `ops`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/frontend/notation.h"
#include "core/support/source.h"

namespace strop {

/// A hole of an op's template.
struct OpParameter {
  std::string name;
  std::string default_value;  ///< It may refer to earlier ones, as `{stride}`, or be empty.
  std::string values;         ///< What it takes, in words: "a whole number from 1".
  std::string summary;
};

struct LibraryOp {
  std::string name;
  std::string summary;  ///< One line.
  std::vector<OpParameter> parameters;
};

/// Sorted by name.
std::vector<LibraryOp> library_ops();
std::vector<std::string> op_names();

/// The index notation of an op: one `def` of the op's name, with no hole left. Parameters that
/// `values` leaves out have their defaults. Empty if the library has no such op.
/// Throws InputError for a parameter that the op lacks, or a value that it does not take.
std::optional<Source> find_op(std::string_view name, const Defines& values = {});

/// The same as a program, with symbolic sizes. Also throws InputError if there is no such op.
Program op_program(std::string_view name, const Defines& values = {});

}  // namespace strop
