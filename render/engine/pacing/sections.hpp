#pragma once

#include "render/engine/pacing/turns.hpp"
#include "render/input/policy/policy.hpp"

namespace stackvend {

const Section<Freeze>& freeze_section();
const Section<Rollout>& rollout_section();

// The one that lasts at this time. One that cannot be read freezes everything.
std::optional<Freeze> freeze_at(Time now, const Policy& policy);

}  // namespace stackvend
