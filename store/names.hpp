#pragma once

#include <string_view>

#include "store/ladder_records.hpp"

// How enumerations are spelt, in the database and in JSON alike.
namespace stackvend::store {

std::string_view to_string(DriftKind kind);
std::string_view to_string(HealthState state);
std::string_view to_string(RungDrift drift);
std::string_view to_string(FileState state);

// These throw Failure for any other name.
DriftKind drift_kind_named(std::string_view name);
HealthState health_state_named(std::string_view name);
RungDrift rung_drift_named(std::string_view name);
FileState file_state_named(std::string_view name);

}  // namespace stackvend::store
