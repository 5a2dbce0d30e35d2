#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/base/json.hpp"
#include "render/base/time.hpp"

// How far a freeze or a rollout holds the fleet back.
namespace stackvend {

// The reasons of a request that waits.
inline constexpr const char* kFrozen = "Frozen";
inline constexpr const char* kRolloutPending = "RolloutPending";

struct Freeze {
  std::string reason;
  std::vector<std::string> usages;  // empty means all
  std::optional<Time> until;
};

// It counts stacks, each with its dependants.
struct RolloutProgress {
  std::size_t waiting = 0;
  std::size_t done = 0;
  std::vector<std::string> batch;      // NAMESPACE/NAME of those that have the change, and have not soaked
  std::vector<std::string> halted_by;  // those of them that are Degraded
};

struct Pacing {
  std::optional<Freeze> freeze;  // while it lasts
  std::size_t frozen = 0;        // requests that wait for its end
  std::optional<RolloutProgress> rollout;
};

// The keys "freeze" and "rollout" of the status, each only while there is one.
Json as_json(const Pacing& pacing);
Pacing pacing_in(const Json& json);

// "until 2030-01-01T00:00:00Z, for "Black Friday""
std::string in_words(const Freeze& freeze);
// A title and a sentence for each of the two.
std::vector<std::pair<std::string, std::string>> in_words(const Pacing& pacing);

}  // namespace stackvend
