#pragma once

#include <chrono>
#include <set>

#include "render/model/identity.hpp"
#include "render/model/pacing.hpp"

// Whose turn it is in a rollout, which depends on the whole fleet.
namespace stackvend {

struct Rollout {
  std::vector<std::string> order;
  std::size_t batch = 1;
  std::chrono::seconds soak{};
};

// One request's.
struct RolloutPlace {
  // A stack has the last of these that any of its requests has.
  enum class State { Soaked, Pending, Frozen, Soaking, Degraded };

  Identity stack;  // or the request itself, if it has none
  std::string usage;
  State state = State::Pending;
};

struct RolloutTurns {
  std::set<Identity> stacks;  // those that take the change now
  bool ends = false;          // none waits, and all have soaked

  bool concerns(const RolloutPlace& place) const { return ends || stacks.contains(place.stack); }
};

// A batch never spans two usages of the order.
RolloutTurns grant_turns(const std::vector<RolloutPlace>& places, const Rollout& rollout);

std::optional<RolloutProgress> progress_of(const std::vector<RolloutPlace>& places);

}  // namespace stackvend
