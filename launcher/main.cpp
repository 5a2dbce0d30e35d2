// The single-file release. conda-forge has no static libgit2 or OpenSSL, so this carries the program and its shared
// libraries, puts each into a file in memory, and starts the program with the libraries preloaded. It writes nothing
// to a disk. daemon/single_file.cpp clears up after it.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "embedded/parts.hpp"

namespace {

constexpr std::string_view kProgram = "stackvend";
constexpr int kEnvironmentFailure = 3;  // as the program's own status

[[noreturn]] void fail(const char* step) {
  std::fprintf(stderr,
               "stackvend: cannot %s: %s\nThe single file needs /proc and programs in memory. Use the tarball here.\n",
               step, std::strerror(errno));
  std::exit(kEnvironmentFailure);
}

int in_memory(std::string_view name, std::string_view bytes) {
  const int file = memfd_create(std::string(name).c_str(), name == kProgram ? MFD_CLOEXEC : 0);
  if (file < 0) fail("make a file in memory");
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0) fail("write a file in memory");
    bytes.remove_prefix(written);
  }
  return file;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  if (access("/proc/self/fd", X_OK) != 0) fail("read /proc/self/fd");
  int program = -1;
  std::string preload;
  for (const auto& [name, bytes] : stackvend::embedded::parts()) {
    const int file = in_memory(name, bytes);
    if (name == kProgram) {
      program = file;
    } else {
      preload += "/proc/self/fd/" + std::to_string(file) + ":";
    }
  }
  if (const char* given = std::getenv("LD_PRELOAD")) preload += given;
  setenv("LD_PRELOAD", preload.c_str(), 1);
  fexecve(program, argv, environ);
  fail("start the program");
}
