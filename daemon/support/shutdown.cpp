#include <semaphore.h>

#include <csignal>
#include <cstdlib>

#include "daemon/serve/serve.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"

namespace stackvend {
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
