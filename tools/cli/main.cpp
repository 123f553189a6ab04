#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <new>

#include "core/support/error.h"
#include "core/support/source.h"
#include "tools/cli/command_line.h"
#include "tools/cli/common/options.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/input/problems.h"

namespace {

int fail(int status, const char* prefix, const char* message) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

/// If one was closed, the next file to be opened would get its number, and what is printed. Writes
/// to the stand-in still fail.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using strop::cli::kExitBadInput;
  using strop::cli::kExitFailed;
  reserve_standard_streams();
  strop::cli::survive_oversized_files();
  try {
    const int status = strop::cli::dispatch(argc, argv);
    strop::cli::flush_output();
    return status;
  } catch (const strop::SourceError& error) {
    return fail(kExitBadInput, "", error.what());
  } catch (const strop::cli::ListedErrors& errors) {
    return fail(kExitBadInput, "", errors.what());
  } catch (const strop::InputError& error) {
    return fail(kExitBadInput, "strop: error: ", error.what());
  } catch (const strop::InternalError& error) {
    return fail(kExitFailed, "strop: internal error: ", error.what());
  } catch (const std::bad_alloc&) {
    return fail(kExitFailed, "strop: error: ", "out of memory");
  } catch (const std::exception& error) {
    return fail(kExitFailed, "strop: error: ", error.what());
  }
}
