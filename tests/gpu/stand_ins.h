// Tries a kernel that is scheduled for a GPU on something that stands in for one.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "tests/property/trial.h"

namespace strop {

enum class StandIn : uint8_t {
  Emulator,  ///< CUDA, run on the host.
  Nvrtc,     ///< CUDA, only compiled, by NVIDIA's compiler for sm_80 and sm_90.
  Pocl,      ///< OpenCL, compiled for the host.
  Oclgrind,  ///< OpenCL, interpreted and watched for races and stray accesses.
};

void PrintTo(StandIn stand_in, std::ostream* out);

/// A typical GPU with the stand-in's API. PoCL is a processor, as it is to its users: it can take
/// a minute to build a GPU's default schedule, which Oclgrind runs.
Target target_of(StandIn stand_in);

/// Whether STROP_FULL_TESTS asks for the slow cases too.
bool is_full_run();

/// A case with given steps, which are separated by semicolons or lines. A step that names no stage
/// is on that of the one before.
PropertyCase written_case(StandIn stand_in, const Program& program, const Sizes& sizes,
                          bool symbolic, const std::string& steps);

/// As `find_fault`. Drivers are loaded only in the child process.
std::string fault_on(StandIn stand_in, const PropertyCase& subject);

/// Checks the object code of a case, which may have been tampered with. Call it in isolation.
std::string try_object(StandIn stand_in, const PropertyCase& subject, const std::string& object);

}  // namespace strop
