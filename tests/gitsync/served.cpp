#include "tests/gitsync/served.hpp"

#include <arpa/inet.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <fstream>
#include <thread>

namespace stackvend::git::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrelude =
    "set -e; export PATH='" STACKVEND_SOURCE_DIR
    "/.tools/test/bin':\"$PATH\" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=Author "
    "GIT_AUTHOR_EMAIL=author@example.org GIT_COMMITTER_NAME=Author GIT_COMMITTER_EMAIL=author@example.org; ";

sockaddr_in loopback(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

bool accepts(int port) {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address = loopback(port);
  const bool connected = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return connected;
}

fs::path make_folder() {
  std::string pattern = fs::temp_directory_path() / "stackvend-gitsync-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  fs::create_directory(fs::path(pattern) / "work");
  return pattern;
}

}  // namespace

Listener::Listener() : descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  REQUIRE(bind(descriptor, reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(listen(descriptor, 8) == 0);
  getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
  port = ntohs(address.sin_port);
}

Listener::~Listener() { close(descriptor); }

Served::Served() : folder(make_folder()), clone(Repository::open_clone(folder / "clone.git")) {
  shell("git init -qb main; git init -qb main --bare ../served.git; git remote add origin ../served.git");
  const int port = Listener().port;
  remote.url = std::format("git://127.0.0.1:{}/served.git", port);
  std::string script = std::format(
      "{}exec \"$(git --exec-path)/git-daemon\" --listen=127.0.0.1 --port={} --base-path='{}' --export-all "
      "--enable=receive-pack --reuseaddr >/dev/null 2>&1",
      kPrelude, port, folder.string());
  std::string name = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{name.data(), flag.data(), script.data(), nullptr};
  REQUIRE(posix_spawnp(&daemon_, "sh", nullptr, nullptr, arguments.data(), environ) == 0);
  for (int tries = 0; tries < 2000 && !accepts(port); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Served::~Served() {
  kill(daemon_, SIGKILL);
  waitpid(daemon_, nullptr, 0);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

std::string Served::shell(const std::string& script) const {
  const std::string command = std::format("{}cd '{}/work'; exec 2>&1; {}", kPrelude, folder.string(), script);
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int c = 0; (c = fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  INFO(script << "\n" << output);
  REQUIRE(pclose(pipe) == 0);
  return output.erase(output.find_last_not_of('\n') + 1);
}

Id Served::author_pushes(const std::string& path, const std::string& content) const {
  fs::create_directories((folder / "work" / path).parent_path());
  std::ofstream(folder / "work" / path) << content;
  return shell("git add -A; git commit -qm 'Change " + path + "'; git push -q origin main; git rev-parse HEAD");
}

Id Served::head(const std::string& branch) const {
  return shell("git -C ../served.git for-each-ref --format='%(objectname)' refs/heads/" + branch);
}

void Served::set_hook(const std::string& name, const std::string& script) const {
  const fs::path hook = folder / "served.git" / "hooks" / name;
  fs::create_directories(hook.parent_path());
  std::ofstream(hook) << "#!/bin/sh\n" << script << '\n';
  fs::permissions(hook, fs::perms::owner_all);
}

Id Served::commit(const std::optional<Id>& parent, const PathChanges& changes) {
  const Id tree = clone.write_tree(parent ? std::optional(clone.commit(*parent).tree) : std::nullopt, changes);
  return clone.write_commit(tree, parent, {"Us", "us@example.org", {}}, "Publish\n");
}

}  // namespace stackvend::git::testing
