#pragma once

namespace strop::cli {

/// Parses the arguments, runs the command that they name, and returns its exit status.
/// Throws InputError for bad usage.
int dispatch(int argc, const char* const* argv);

}  // namespace strop::cli
