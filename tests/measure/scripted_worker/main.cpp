// A worker with faults. Its one argument names a script: a file with a word for each compile, which
// says what becomes of that kernel. The last word holds for all later ones. Words are struck off in
// the file, since a worker that dies cannot remember its place.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>
#include <string>
#include <vector>

#include "core/runtime/abi.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "measure/worker.h"

namespace strop {
namespace {

using Pointers = std::span<void* const>;
using SizeValues = std::span<const int64_t>;

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// Several compilers may share the script, so they take turns on its folder.
std::string next_word(const std::string& script) {
  const int folder = open(std::filesystem::path(script).parent_path().c_str(), O_RDONLY);
  flock(folder, LOCK_EX);
  const std::string words = read_file(script);
  const size_t space = words.find(' ');
  if (space != std::string::npos) write_file(script, words.substr(space + 1));
  close(folder);
  return words.substr(0, space);
}

[[noreturn]] void hang() {
  while (true) pause();
}

void* reserve(size_t bytes) {
  return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
              -1, 0);
}

/// Goes well past a small workload's cap, and stops short of harming a machine that has none.
[[noreturn]] void devour_memory() {
  constexpr size_t kBytes = size_t{3} << 30;
  void* memory = reserve(kBytes);
  madvise(memory, kBytes, MADV_HUGEPAGE);
  std::memset(memory, 1, kBytes);
  hang();
}

/// As if by a job scheduler, the first time.
void get_terminated_once(const std::string& script) {
  if (exists(script + ".terminated")) return;
  write_file(script + ".terminated", "");
  std::raise(SIGTERM);
}

void spoil_compile(const std::string& word, const std::string& script) {
  if (word == "slow_compile") {
    write_file(script + ".compiling", "");
    usleep(300'000);
    std::remove((script + ".compiling").c_str());
  }
  if (word == "waits_for_company") {
    while (read_file(script).find(' ') != std::string::npos) usleep(1'000);
  }
  if (word == "endless_compile") hang();
  if (word == "compiler_memory") throw std::bad_alloc();
  if (word == "compiler_devours_memory") devour_memory();
  if (word == "compiler_killed") std::raise(SIGKILL);
  if (word == "compiler_error") throw InternalError("no such instruction");
  if (word == "compiler_exit") {
    std::fputs("first words\nlast words\n", stderr);
    _exit(7);
  }
}

/// For kernels whose last parameter is a float output with as many elements as the first size.
int skip_last_eight(const KernelCall& kernel, Pointers pointers, SizeValues sizes) {
  float* tail = static_cast<float*>(pointers.back()) + sizes[0] - 8;
  const std::vector<float> before(tail, tail + 8);
  const int status = kernel(pointers, sizes);
  std::ranges::copy(before, tail);
  return status;
}

int call_spoilt(const std::string& word, const KernelCall& kernel, Pointers pointers,
                SizeValues sizes) {
  if (word == "crash") std::abort();
  if (word == "killed") std::raise(SIGKILL);
  if (word == "hang") hang();
  if (word == "kernel_memory") return STROP_OUT_OF_MEMORY;
  if (word == "devours_memory") devour_memory();
  if (word == "idle") return STROP_OK;
  if (word == "skip_tail") return skip_last_eight(kernel, pointers, sizes);
  if (word == "needs_alignment" && reinterpret_cast<uintptr_t>(pointers[0]) % 64 != 0) {
    return STROP_OK;
  }
  if (word == "slow") usleep(2'000);
  if (word == "very_slow") usleep(60'000);
  return kernel(pointers, sizes);
}

/// Its objects are the real ones, on a CPU after the word and a space.
WorkerBackend scripted_backend(const std::string& script) {
  const WorkerBackend real = real_backend();
  const auto compile = [=](const Function& loops, const Target& target) {
    if (target.gpu) return real.compile(loops, target);
    const std::string word = next_word(script);
    spoil_compile(word, script);
    return CandidateCode{.object = word + ' ' + real.compile(loops, target).object,
                         .spill_bytes = word == "spills" ? 24 : 0};
  };
  const auto load = [=](const std::string& object) {
    const std::string word = object.substr(0, object.find(' '));
    LoadedKernel kernel = real.load(object.substr(word.size() + 1));
    if (word == "reserves_addresses" && reserve(size_t{1} << 38) == MAP_FAILED) std::abort();
    kernel.call = [=, call = kernel.call](Pointers pointers, SizeValues sizes) {
      if (word == "slow_while_busy" && exists(script + ".busy")) usleep(10'000);
      if (word == "terminated_once") get_terminated_once(script);
      if (word == "needs_quiet" && exists(script + ".compiling")) return int{STROP_OUT_OF_MEMORY};
      return call_spoilt(word, call, pointers, sizes);
    };
    return kernel;
  };
  return {compile, load};
}

}  // namespace
}  // namespace strop

int main(int argc, char** argv) {
  return argc == 2 ? strop::run_worker(strop::scripted_backend(argv[1])) : 2;
}
