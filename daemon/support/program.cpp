#include "daemon/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>
#include <system_error>
#include <thread>

namespace stackvend {
namespace {

using namespace std::chrono_literals;

constexpr auto time_limit = 30s;
constexpr auto poll_interval = 5ms;
constexpr std::size_t output_limit = 1U << 20U;

// Our own variables can hold Git passwords, which are no business of another program's.
std::vector<std::string> environment_of(const Program& program) {
  std::map<std::string, std::string> variables = program.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos && !text.starts_with("STACKVEND_"))
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> c_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

// A program in a process group of its own, which is killed if it is still running at destruction.
// Not reproc: it refuses to start anything where the limit of open files is above 2^20, as in many containers, and it
// kills the program alone, not what a credential plugin has started.
class Process {
 public:
  explicit Process(const Program& program) {
    std::vector<std::string> command = program.command;
    std::vector<std::string> environment = environment_of(program);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      start_error_ = errno;
      return;
    }
    output_ = ends[0];
    fcntl(output_, F_SETFL, O_NONBLOCK);
    start_error_ = spawn(c_array(command), c_array(environment), ends[1], program);
    close(ends[1]);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (output_ >= 0) close(output_);
    if (start_error_ != 0 || ended_) return;
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  int start_error() const { return start_error_; }

  // The wait status, once it has ended.
  std::optional<int> ended() {
    int status = -1;
    ended_ = waitpid(pid_, &status, WNOHANG) != 0;
    return ended_ ? std::optional(status) : std::nullopt;
  }

  void drain(std::string& text) const {
    std::array<char, 4096> buffer{};
    while (text.size() <= output_limit) {
      const ssize_t count = read(output_, buffer.data(), buffer.size());
      if (count <= 0) return;
      text.append(buffer.data(), count);
    }
  }

 private:
  int spawn(const std::vector<char*>& command, const std::vector<char*>& environment, int output,
            const Program& program) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, program.input.c_str(), O_RDONLY, 0);
    if (program.keep_errors)
      posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    else
      posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    // The daemon blocks signals in its threads, and a child would inherit that.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&pid_, command[0], &files, &attributes, command.data(), environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
  }

  pid_t pid_ = 0;
  int output_ = -1;
  int start_error_ = 0;
  bool ended_ = false;
};

}  // namespace

ProgramRun run_program(const Program& program, const std::stop_token& stop) {
  Process child(program);
  if (child.start_error() != 0)
    return {.problem = "cannot be started: " + std::generic_category().message(child.start_error())};

  std::string output;
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  while (!stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
    const std::optional<int> status = child.ended();
    child.drain(output);
    if (output.size() > output_limit) return {.problem = "printed more than 1 MiB"};
    if (status) return {output, *status == 0 ? "" : "failed; run it by hand to see why"};
    std::this_thread::sleep_for(poll_interval);
  }
  return {.problem = "did not finish in time"};
}

}  // namespace stackvend
