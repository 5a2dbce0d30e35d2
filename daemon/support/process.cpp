#include "daemon/support/process.hpp"
#include <malloc.h>
#include <mimalloc-new-delete.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <csignal>
#include <cstdlib>
#include <string>
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"
#include "gitsync/allocator.hpp"

#ifdef STACKVEND_MIMALLOC

void stackvend::start_allocator() {
  // With one heap for both, a push can reuse what its pass has freed.
  git::use_allocator({[](std::size_t size, const char*, int) { return mi_malloc(size); },
                      [](void* block, std::size_t size, const char*, int) { return mi_realloc(block, size); },
                      mi_free});
}

void stackvend::prefer_small_footprint() {
  mi_option_set(mi_option_purge_delay, 0);
  mi_option_disable(mi_option_allow_thp);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // mimalloc has asked for huge pages before main() starts
}

void stackvend::release_memory() { mi_collect(true); }

#else

void stackvend::start_allocator() {}

void stackvend::prefer_small_footprint() {}

void stackvend::release_memory() { malloc_trim(0); }

#endif

namespace stackvend {

void forget_launcher() {
  constexpr std::string_view kDescriptor = "/proc/self/fd/";
  const char* given = std::getenv("LD_PRELOAD");
  std::string preload = given != nullptr ? given : "";
  if (!preload.starts_with(kDescriptor)) return;
  while (preload.starts_with(kDescriptor) && preload.find(':') != std::string::npos) {
    close(std::stoi(preload.substr(kDescriptor.size())));
    preload.erase(0, preload.find(':') + 1);
  }
  if (preload.empty()) {
    unsetenv("LD_PRELOAD");
  } else {
    setenv("LD_PRELOAD", preload.c_str(), 1);
  }
  prctl(PR_SET_NAME, "stackvend");  // the kernel named the process after a descriptor
}

namespace {

constexpr int kGraceSeconds = 20;  // Kubernetes kills after 30

sem_t signalled;

void on_signal(int /*number*/) { sem_post(&signalled); }

void watch(const std::stop_source& source) {
  while (sem_wait(&signalled) != 0) {
  }
  source.request_stop();
  log::info("stopping");
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += kGraceSeconds;
  while (sem_timedwait(&signalled, &deadline) != 0 && errno == EINTR) {
  }
  log::error("ending at once, on a second signal or as the stop takes too long");
  // Safe at any moment: the branch moves in one step, and the store catches up from it.
  std::_Exit(static_cast<int>(ExitCode::Failed));
}

// A handler, not a blocked mask, which programs that we start would inherit.
std::stop_token install() {
  sem_init(&signalled, 0, 0);
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  const std::stop_source source;
  std::thread(watch, source).detach();
  return source.get_token();
}

}  // namespace

std::stop_token shutdown_token() {
  static const std::stop_token token = install();
  return token;
}

}  // namespace stackvend
