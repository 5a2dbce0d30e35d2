#include "render/engine/pacing/turns.hpp"

#include <algorithm>
#include <map>

namespace stackvend {
namespace {

using PlaceState = RolloutPlace::State;

std::vector<RolloutPlace> by_stack(const std::vector<RolloutPlace>& places) {
  std::map<Identity, RolloutPlace> worst;
  for (const RolloutPlace& place : places) {
    PlaceState& state = worst.try_emplace(place.stack, place).first->second.state;
    state = std::max(state, place.state);
  }
  std::vector<RolloutPlace> stacks;
  stacks.reserve(worst.size());
  for (auto& [id, place] : worst) stacks.push_back(std::move(place));
  return stacks;
}

}  // namespace

RolloutTurns grant_turns(const std::vector<RolloutPlace>& places, const Rollout& rollout) {
  std::vector<RolloutPlace> line = by_stack(places);
  if (line.empty() || std::ranges::max(line, {}, &RolloutPlace::state).state >= PlaceState::Soaking) return {};
  std::erase_if(line, [](const RolloutPlace& place) { return place.state == PlaceState::Soaked; });
  if (line.empty()) return {.ends = true};

  // A frozen usage keeps those after it waiting, which would otherwise be the first to try the change.
  const auto rank = [&](const RolloutPlace& place) { return std::ranges::find(rollout.order, place.usage); };
  const auto first = rank(std::ranges::min(line, {}, rank));
  RolloutTurns turns;
  for (const RolloutPlace& place : line)
    if (rank(place) == first && place.state == PlaceState::Pending && turns.stacks.size() < rollout.batch)
      turns.stacks.insert(place.stack);
  return turns;
}

std::optional<RolloutProgress> progress_of(const std::vector<RolloutPlace>& places) {
  if (places.empty()) return std::nullopt;
  RolloutProgress progress;
  for (const auto& [stack, usage, state] : by_stack(places)) {
    const std::string name = stack.namespace_ + "/" + stack.name;
    if (state == PlaceState::Degraded) progress.halted_by.push_back(name);
    if (state >= PlaceState::Soaking)
      progress.batch.push_back(name);
    else
      ++(state == PlaceState::Soaked ? progress.done : progress.waiting);
  }
  return progress;
}

}  // namespace stackvend
