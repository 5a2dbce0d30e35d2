#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "store/ladder_records.hpp"

// How enumerations are spelt, in the database and in JSON alike.
namespace stackvend::store {

template <class Each>
inline constexpr auto milestone_names =
    std::to_array<std::pair<std::string_view, Each Milestones<Each>::*>>({{"accepted", &Milestones<Each>::accepted},
                                                                          {"published", &Milestones<Each>::published},
                                                                          {"applied", &Milestones<Each>::applied},
                                                                          {"ready", &Milestones<Each>::ready}});

std::string_view to_string(DriftKind kind);
std::string_view to_string(HealthState state);
std::string_view to_string(RungDrift drift);
std::string_view to_string(FileState state);

// Empty for any other name.
std::optional<DriftKind> find_drift_kind(std::string_view name);

// These throw Failure for any other name.
DriftKind drift_kind_named(std::string_view name);
HealthState health_state_named(std::string_view name);
RungDrift rung_drift_named(std::string_view name);
FileState file_state_named(std::string_view name);

}  // namespace stackvend::store
