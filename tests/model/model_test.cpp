#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <iostream>
#include <mutex>
#include <thread>

#include "render/base/text.hpp"
#include "render/kinds/registry.hpp"
#include "tests/model/history.hpp"

namespace stackvend::test::model {
namespace {

// STACKVEND_HISTORIES sets the number. An unoptimized build is some twenty times slower, so it runs fewer.
std::uint32_t history_count() {
  if (const char* given = std::getenv("STACKVEND_HISTORIES")) return std::stoul(given);
#ifdef NDEBUG
  return 1'000;
#else
  return 100;
#endif
}

TEST_CASE("no history deletes without the three reviews or withdraws what is wanted, and each comes to rest") {
  std::atomic<std::uint32_t> next_seed = 0;
  std::mutex mutex;
  std::map<std::string, int> reached;
  std::set<Slip> slips;
  std::size_t passes = 0;
  Strings failures;
  const auto work = [&] {
    for (std::uint32_t seed = 0; (seed = next_seed++) < history_count();) {
      History history(seed);
      std::string failure;
      try {
        history.run();
      } catch (const std::exception& error) {
        failure = std::format("seed {}: {}\n  {}", seed, error.what(), join(history.log(), "\n  "));
      }
      const std::lock_guard lock(mutex);
      for (const std::string& stage : history.reached()) ++reached[stage];
      slips.insert(history.slips().begin(), history.slips().end());
      passes += history.passes();
      if (!failure.empty()) failures.push_back(failure);
      if (!failures.empty()) return;
    }
  };
  {
    const std::jthread second(work);
    work();
  }
  if (!failures.empty()) FAIL(failures.front());
  CHECK(slips.size() == kSlips - 1);
  for (const Kind& kind : kinds()) {
    INFO(kind.name << " was Ready in no history");
    CHECK(reached[kind.name] > 0);
  }
  std::cout << history_count() << " histories, " << passes << " passes; histories that got to each of these:\n";
  for (const char* stage : {"None",
                            "Armed",
                            "DeletionReady",
                            "ClaimsCleared",
                            "Deleting",
                            "Deleted",
                            "Orphaning",
                            "Orphaned",
                            "a token retired",
                            "a leaked token revoked",
                            "a retired token revoked",
                            "access revoked",
                            "a revocation taken back",
                            "armed in a handover",
                            "a ladder Ready",
                            "a ladder removed",
                            "frozen",
                            "disarmed in a freeze",
                            "a handover in a freeze",
                            "waiting in a rollout",
                            "disarmed in a rollout",
                            "a handover in a rollout",
                            "None credited",
                            "Armed credited",
                            "DeletionReady credited",
                            "ClaimsCleared credited",
                            "Deleting credited",
                            "Deleted credited",
                            "Orphaning credited",
                            "Orphaned credited",
                            "a stage credited to an earlier commit",
                            "a release credited"}) {
    std::cout << "  " << stage << ": " << reached[stage] << '\n';
    CHECK(reached[stage] > 0);
  }
}

}  // namespace
}  // namespace stackvend::test::model
