#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>

#include "core/support/error.h"
#include "tools/gpu_kit/peer.h"

namespace strop::bench {
namespace {

/// A child that answers each line on its input with one on its output, and ends with its input.
class Child {
 public:
  explicit Child(std::vector<std::string> command) : name_(command.front()) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw Error("cannot make a socket: {}", std::strerror(errno));
    }
    socket_ = ends[0];
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error = posix_spawnp(&pid_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) return;
    close(socket_);
    throw Error("cannot start `{}`: {}", name_, std::strerror(error));
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    close(socket_);
    waitpid(pid_, nullptr, 0);
  }

  /// If the child is gone, `read_line` says so.
  void write_line(std::string line) const {
    line += '\n';
    send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
  }

  std::string read_line() const {
    std::string line;
    for (char letter = 0; recv(socket_, &letter, 1, 0) == 1; line += letter) {
      if (letter == '\n') return line;
    }
    throw Error("`{}` ended without an answer", name_);
  }

 private:
  std::string name_;
  int socket_ = -1;
  pid_t pid_ = 0;
};

}  // namespace

TimedPeer other_process(std::vector<std::string> command) {
  const auto child = std::make_shared<Child>(std::move(command));
  return {child->read_line(), [child](int64_t calls) {
            child->write_line(std::to_string(calls));
            return std::stod(child->read_line());
          }};
}

}  // namespace strop::bench
