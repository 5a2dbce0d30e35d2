#pragma once

#include <map>

#include "render/engine/pass.hpp"

namespace stackvend {

// Keeps a fault from flooding the output branch. It counts by request, because a fleet that is coming up gives every
// pass something new to publish, and the cluster never stands still.
class FloodGuard {
 public:
  // Far more than the steps of a removal or a handover, and a few lost races, need.
  static constexpr int kMostRounds = 32;

  // Before each attempt to publish. Throws if these requests, or none, were the reason too often in a row. It then
  // lets one attempt through for each that it refuses, so that a hold on everything else cannot last.
  void count(const std::string& source_commit, const std::vector<Event>& events);
  // A pass changed nothing.
  void reset() { rounds_.clear(); }

 private:
  std::string source_commit_;
  std::map<Identity, int> rounds_;
};

}  // namespace stackvend
