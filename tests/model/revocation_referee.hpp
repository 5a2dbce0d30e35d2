#pragma once

#include <map>
#include <set>
#include <string>

#include "tests/model/referee.hpp"

namespace stackvend::test::model {

bool is_access(const std::string& kind);

// Judges what is deleted in Grafana without an arming. Like Referee, it never reads the ledger.
class RevocationReferee {
 public:
  void watch_pass(const Repository& repository, const World& world, const MemoryTree& before);
  void watch_prune(const Json& live);
  // After the controllers have run.
  void watch_store(const Repository& repository, const Cluster& cluster);
  void check_rest(const Repository& repository, const World& world) const;

  const std::set<std::string>& reached() const { return reached_; }

 private:
  void judge_withdrawal(const Json& manifest, const Repository& repository);

  std::map<std::string, std::string> revoked_as_;  // by "Kind/name" of each withdrawn object: why, or empty for Retain
  std::map<std::string, std::string> in_store_;    // by slug, the administrator token that was last pushed
  std::set<std::string> being_deleted_;            // tokens
  std::set<std::string> reached_;
};

}  // namespace stackvend::test::model
