#include "core/codegen/llvm/machine.h"

#include <llvm-c/Target.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/extensions.h"

namespace strop {
namespace {

/// Unrolling happens only where a loop's metadata asks for it.
constexpr std::string_view kPasses =
    "function(sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm),simplifycfg,loop-unroll<O2;no-partial;no-peeling;no-upperbound;"
    "full-unroll-max=0>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg),globaldce";

std::unique_ptr<llvm::TargetMachine> make_machine(const Isa& isa) {
  initialize_llvm();
  const std::string triple(isa.triple);
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) throw Error("LLVM cannot compile for {}: {}", triple, problem);

  std::vector<std::string> features;
  for (const Extension& each : enabled_extensions(isa)) features.emplace_back(each.features);
  llvm::TargetOptions options;
  options.UseInitArray = true;
  options.MCOptions.AsmVerbose = true;  // Assembly then marks its spills and loops.
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, isa.cpu, join(features, ","), options, llvm::Reloc::PIC_,
                                  llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default));
}

void optimize(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, kPasses)) {
    throw InternalError(llvm::toString(std::move(error)));
  }
  passes.run(module, modules);
}

}  // namespace

void initialize_llvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
  });
}

std::unique_ptr<llvm::Module> make_module(llvm::LLVMContext& context, const Isa& isa) {
  auto module = std::make_unique<llvm::Module>("strop", context);
  module->setTargetTriple(isa.triple);
  module->setDataLayout(make_machine(isa)->createDataLayout());
  return module;
}

std::string emit_module(llvm::Module& module, const Isa& isa, CodeFormat format) {
  llvm::SmallString<0> output;
  llvm::raw_svector_ostream stream(output);
  if (llvm::verifyModule(module, &stream)) {
    throw InternalError("the generated LLVM IR is invalid: {}", std::string(output));
  }
  const std::unique_ptr<llvm::TargetMachine> machine = make_machine(isa);
  optimize(module, *machine);

  if (format == CodeFormat::LlvmIr) {
    module.print(stream, nullptr);
  } else {
    llvm::legacy::PassManager passes;
    const auto file = format == CodeFormat::Object ? llvm::CodeGenFileType::ObjectFile
                                                   : llvm::CodeGenFileType::AssemblyFile;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, file)) {
      throw InternalError("LLVM cannot write this kind of file for {}", isa.name);
    }
    passes.run(module);
  }
  return std::string(output);
}

}  // namespace strop
