#pragma once

#include "tests/model/referee.hpp"

namespace stackvend::test::model {

// Judges from the manifests alone that a freeze and a rollout hold what they should. That they delay no disarming is
// the Referee's rule, which knows of neither.
class PacingReferee {
 public:
  void watch_pass(const Repository& repository, const World& world, const MemoryTree& before);

  const std::set<std::string>& reached() const { return reached_; }

 private:
  std::set<std::string> reached_;
};

}  // namespace stackvend::test::model
