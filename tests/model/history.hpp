#pragma once

#include <cstdint>
#include <deque>
#include <random>

#include "tests/model/author_referee.hpp"
#include "tests/model/pacing_referee.hpp"
#include "tests/model/referee.hpp"
#include "tests/model/revocation_referee.hpp"

namespace stackvend::test::model {

// One random history of edits and faults, under the referee's eye.
class History {
 public:
  explicit History(std::uint32_t seed);

  // Throws Violation if a safety rule is broken, or if the world does not come to rest once the faults stop.
  void run();

  // The stages that a stack was at, and the other things that the history got to.
  const std::set<std::string>& reached() const { return reached_; }
  const std::set<Slip>& slips() const { return slips_; }
  const Strings& log() const { return log_; }
  std::size_t passes() const { return passes_; }

 private:
  bool chance(int percent) { return pick(100) < static_cast<std::size_t>(percent); }
  std::size_t pick(std::size_t count) { return random_() % count; }
  const RequestStatus* find(const std::string& kind, const std::string& name) const;
  const RequestStatus* stack(const Tenant& tenant) const;

  void follow_runbook(Tenant& tenant);
  std::size_t pick_dependant(const Tenant& tenant);
  void edit(Tenant& tenant);
  void edit_ladder();
  void disturb(const Tenant& tenant);
  void mend();
  void drop_slips_that_are_no_slips(Tenant& tenant);
  bool pass();
  void sync(std::size_t skipped);
  void catch_up();
  void finish_rollout();
  void finish_handovers();
  void check_rest(const Tenant& tenant) const;
  void check_ladder_rest();

  std::mt19937 random_;
  World world_;
  Repository repository_;
  std::vector<Repository> earlier_;
  std::deque<MemoryTree> unsynced_;  // the commits from the one that Argo CD last applied
  std::vector<Referee> referees_;    // one for each tenant
  LadderReferee ladder_referee_;
  RevocationReferee revocations_;
  PacingReferee pacing_;
  AuthorReferee authors_;
  bool accident_ = false;
  std::set<std::string> reached_;
  std::set<Slip> slips_;
  Strings log_;
  std::size_t passes_ = 0;
};

}  // namespace stackvend::test::model
