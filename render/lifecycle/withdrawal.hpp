#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/model/observation.hpp"
#include "render/model/record.hpp"

namespace stackvend {

// Whether it survives the deletion of its stack.
bool outlives_stack(const LeftBehind& left);

// Drops the withdrawn children that are now seen gone, or seen to belong to another request.
void forget_gone(Record& record, const Observation& observed);

// Marks as published again each withdrawn child that has turned up with an older protection, so that it gets the
// current one before it goes.
void take_back_armed(Record& record, const Observation& observed);

// Withdraws those of `leaving`, which are children of `record`, whose wave is next. Returns what the others wait
// for, to follow "waiting for ", or nothing if none is left.
//
// While Deleting, each wave is seen gone before the next. Otherwise only workloads are deleted outside the cluster,
// so they go first and everything else follows at once. Of what is revoked, grants go before roles and teams.
std::optional<std::string> withdraw_in_order(Record& record, const std::vector<ChildRecord*>& leaving,
                                             const Observation& observed, Time now);

// To follow the name of an object that is being deleted; empty if it has no finalizer.
std::string held_by_finalizers(const ObservedObject& live);

}  // namespace stackvend
