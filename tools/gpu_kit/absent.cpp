// What a static link of LLVM refers to and must do without.
#include <llvm/Passes/PassPlugin.h>

/// Stands for the initializers of the targets that Strop has no use for, all of which lld calls.
extern "C" void strop_absent_target() {}

/// Debian's LLVM names Polly as a built-in plugin, and has no static library of it.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {  // NOLINT(readability-identifier-naming)
  return {LLVM_PLUGIN_API_VERSION, "Polly", "absent", [](llvm::PassBuilder&) {}};
}
