#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace stackvend::web {

// Ends connections that outstay their time. The HTTP library's timeouts start anew with each byte, so a client that
// keeps sending slowly would hold its thread for ever.
class Connections {
 public:
  using Clock = std::chrono::steady_clock;

  // Beyond `most`, each newcomer ends the connection whose time was set longest ago.
  explicit Connections(std::size_t most);

  void enter(int socket, Clock::duration allowed);
  // From now on. A connection that was ended stays so.
  void allow(int socket, Clock::duration allowed);
  // Before the socket is closed, since its number is then used again.
  void leave(int socket);
  void end_all();

 private:
  struct Term {
    Clock::time_point start;
    Clock::time_point end;
  };

  void watch(const std::stop_token& stop);

  std::size_t most_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Clock::time_point next_look_ = Clock::time_point::max();
  std::map<int, Term> open_;
  std::jthread watcher_;  // last, so that it is joined before the rest is destroyed
};

}  // namespace stackvend::web
