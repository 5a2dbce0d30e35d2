#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace stackvend::web {

// Runs jobs on threads that end when nothing waits. A thread that stays keeps about 1 MiB of the allocator's pages.
// httplib's growing pool is no substitute: in a burst it counts a woken thread as idle, and so can leave a job waiting
// behind a slow one.
class Workers {
 public:
  using Job = std::function<void()>;

  Workers(std::size_t most_threads, std::size_t most_waiting)
      : most_threads_(most_threads), most_waiting_(most_waiting) {}
  ~Workers() { finish(); }

  // False if there is neither a thread nor a place in the queue for it.
  bool submit(Job job);
  // Returns when every job has run.
  void finish();

 private:
  using Threads = std::list<std::jthread>;

  void work(Threads::iterator self, Job job);

  std::size_t most_threads_;
  std::size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable thread_ended_;
  std::deque<Job> waiting_;
  Threads running_;
  Threads ended_;  // not yet joined
};

}  // namespace stackvend::web
