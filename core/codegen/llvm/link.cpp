#include "core/codegen/llvm/link.h"

#include <lld/Common/Driver.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <mutex>

#include "core/codegen/llvm/expected.h"
#include "core/codegen/llvm/platform.h"
#include "core/support/files.h"
#include "core/support/temporary_directory.h"

LLD_HAS_DRIVER(elf)

namespace strop {
namespace {

void run_linker(const std::vector<std::string>& arguments) {
  std::vector<const char*> argv(arguments.size());
  std::ranges::transform(arguments, argv.begin(), [](const auto& text) { return text.c_str(); });
  std::string messages;
  llvm::raw_string_ostream stream(messages);

  static std::mutex mutex;  // lld keeps its state in globals.
  const std::lock_guard lock(mutex);
  if (lld::lldMain(argv, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0) {
    throw Error("cannot link the library: {}", llvm::StringRef(messages).trim().str());
  }
}

}  // namespace

std::string link_shared_library(const std::vector<ObjectFile>& objects, const std::string& soname,
                                const Isa& isa) {
  const TemporaryDirectory directory;  // lld reads and writes only files.
  const std::string output = directory.file("linked.so");
  std::vector<std::string> arguments{
      "ld.lld",         "--shared",    "--soname=" + soname, "--output=" + output, "--threads=1",
      "--no-undefined", "--as-needed", "--eh-frame-hdr",     "-Bsymbolic",         "-znow"};
  for (const ObjectFile& object : objects) {
    arguments.push_back(directory.file(object.name));
    write_file(arguments.back(), object.bytes);
  }
  for (const std::string& path : c_libraries_for(isa, directory)) arguments.push_back(path);
  run_linker(arguments);
  return read_file(output);
}

std::string make_static_library(const std::vector<ObjectFile>& objects) {
  std::vector<llvm::NewArchiveMember> members;
  members.reserve(objects.size());
  for (const ObjectFile& object : objects) {
    members.emplace_back(llvm::MemoryBufferRef(object.bytes, object.name));
  }
  const auto archive = value_or_throw(
      llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NormalSymtab,
                                 llvm::object::Archive::K_GNU, /*Deterministic=*/true,
                                 /*Thin=*/false),
      "write the static library");
  return archive->getBuffer().str();
}

}  // namespace strop
