#pragma once

#include <cstdint>
#include <deque>
#include <random>

#include "tests/model/referee.hpp"

namespace stackvend::test::model {

// One random history of edits and faults, under the referee's eye.
class History {
 public:
  explicit History(std::uint32_t seed);

  // Throws Violation if a safety rule is broken, or if the world does not come to rest once the faults stop.
  void run();

  const std::set<std::string>& stages() const { return stages_; }
  const std::set<Slip>& slips() const { return slips_; }
  const Strings& log() const { return log_; }
  std::size_t passes() const { return passes_; }

 private:
  bool chance(int percent) { return pick(100) < static_cast<std::size_t>(percent); }
  std::size_t pick(std::size_t count) { return random_() % count; }
  const RequestStatus* stack() const;

  void follow_runbook();
  void edit();
  void disturb();
  void mend();
  void drop_slips_that_are_no_slips();
  bool pass();
  void sync(std::size_t skipped);
  void catch_up();
  void check_rest() const;

  std::mt19937 random_;
  World world_;
  Repository repository_;
  std::vector<Repository> earlier_;
  std::deque<MemoryTree> unsynced_;  // the commits from the one that Argo CD last applied
  Referee referee_;
  bool accident_ = false;
  std::set<std::string> stages_;
  std::set<Slip> slips_;
  Strings log_;
  std::size_t passes_ = 0;
};

}  // namespace stackvend::test::model
