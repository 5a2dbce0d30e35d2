#include "web/http/workers.hpp"

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <latch>

namespace stackvend::web {

TEST_CASE("a burst of jobs gets a thread each, then the queue, and is then refused") {
  constexpr int kThreads = 8;
  constexpr int kWaiting = 3;
  std::latch started(kThreads);
  std::latch released(1);
  std::atomic<int> taken = 0;
  std::atomic<int> late = 0;
  Workers workers(kThreads, kWaiting);
  for (int i = 0; i < kThreads; ++i)
    taken += workers.submit([&] {
      started.count_down();
      released.wait();
    });
  started.wait();
  for (int i = 0; i < kWaiting + 2; ++i) taken += workers.submit([&] { ++late; });
  CHECK(taken == kThreads + kWaiting);
  CHECK(late == 0);
  released.count_down();
  workers.finish();
  CHECK(late == kWaiting);
}

TEST_CASE("no job is lost while threads come and go") {
  constexpr int kJobs = 2000;
  std::atomic<int> done = 0;
  {
    Workers workers(2, kJobs);
    for (int i = 0; i < kJobs; ++i) workers.submit([&] { ++done; });
  }
  CHECK(done == kJobs);
}

}  // namespace stackvend::web
