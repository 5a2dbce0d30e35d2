// For LD_PRELOAD. Kills the process just before its Nth change to a file, where N is KILL_AT_WRITE.
// Opening is not counted: a file that was made and is still empty is seen at the change after it.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <sys/stat.h>

namespace {

std::atomic<long> changes = 0;

template <class Function, class... Arguments>
auto count_and_call(const char* name, Arguments... arguments) {
  const char* fatal = std::getenv("KILL_AT_WRITE");
  if (fatal != nullptr && ++changes == std::strtol(fatal, nullptr, 10)) kill(getpid(), SIGKILL);
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return count_and_call<decltype(write)>("write", file, bytes, size);
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  return count_and_call<decltype(pwrite)>("pwrite", file, bytes, size, at);
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
  return count_and_call<decltype(pwrite64)>("pwrite64", file, bytes, size, at);
}

int mkdir(const char* path, mode_t mode) noexcept { return count_and_call<decltype(mkdir)>("mkdir", path, mode); }
int link(const char* from, const char* to) noexcept { return count_and_call<decltype(link)>("link", from, to); }
int rename(const char* from, const char* to) noexcept { return count_and_call<decltype(rename)>("rename", from, to); }
int unlink(const char* path) noexcept { return count_and_call<decltype(unlink)>("unlink", path); }
int remove(const char* path) noexcept { return count_and_call<decltype(remove)>("remove", path); }

}  // extern "C"
