#include "core/codegen/llvm/loader.h"

#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/Support/MemoryBuffer.h>

#include "core/codegen/llvm/expected.h"

namespace strop {
namespace {

namespace orc = llvm::orc;

constexpr std::string_view kAction = "load a kernel";

/// Links on the calling thread, so that loading starts no thread of its own.
std::unique_ptr<orc::ExecutorProcessControl> this_process() {
  return value_or_throw(orc::SelfExecutorProcessControl::Create(
                            nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()),
                        kAction);
}

}  // namespace

struct LoadedObject::Session {
  ~Session() { llvm::consumeError(execution.endSession()); }

  llvm::Expected<orc::ExecutorSymbolDef> find(const std::string& symbol) {
    return execution.lookup({{&library, orc::JITDylibLookupFlags::MatchAllSymbols}},
                            execution.intern(symbol));
  }

  std::string link_errors;
  orc::ExecutionSession execution{this_process()};
  orc::ObjectLinkingLayer linker{execution};
  orc::JITDylib& library = execution.createBareJITDylib("kernel");
};

LoadedObject::LoadedObject(std::string_view object, const std::string& entry)
    : session_(std::make_unique<Session>()) {
  // A failed look-up names only the entry. The cause arrives here, and would go to stderr.
  session_->execution.setErrorReporter([&errors = session_->link_errors](llvm::Error error) {
    errors += llvm::toString(std::move(error)) + "; ";
  });
  orc::JITDylib& library = session_->library;
  library.addGenerator(
      value_or_throw(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0'), kAction));
  throw_on_error(session_->linker.add(library, llvm::MemoryBuffer::getMemBufferCopy(object)),
                 kAction);

  auto symbol = session_->find(entry);
  if (!symbol) {
    throw Error("cannot {}: {}{}", kAction, session_->link_errors,
                llvm::toString(symbol.takeError()));
  }
  entry_address_ = symbol->getAddress().toPtr<void*>();
}

void* LoadedObject::address_of(const std::string& symbol) const {
  const auto found = llvm::expectedToOptional(session_->find(symbol));
  return found ? found->getAddress().toPtr<void*>() : nullptr;
}

LoadedObject::~LoadedObject() = default;

}  // namespace strop
