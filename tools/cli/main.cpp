#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

#include "core/support/error.h"
#include "core/support/source.h"
#include "tools/cli/command_line.h"
#include "tools/cli/commands.h"

namespace {

int fail(int status, const char* prefix, const char* message) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using strop::cli::kExitBadInput;
  using strop::cli::kExitFailed;
  try {
    const int status = strop::cli::dispatch(argc, argv);
    if (std::fflush(stdout) == 0) return status;
    return fail(kExitFailed, "strop: error: cannot write the output: ", std::strerror(errno));
  } catch (const strop::SourceError& error) {
    return fail(kExitBadInput, "", error.what());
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
