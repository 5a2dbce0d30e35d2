#include "store/names.hpp"

#include <algorithm>
#include <format>

#include "store/failure.hpp"

namespace stackvend::store {
namespace {

// In the order of the enumerators.
constexpr auto drift_kinds = std::to_array<std::string_view>({"unapplied", "provider", "stray", "branch", "ladder"});
constexpr auto health_states = std::to_array<std::string_view>({"Unknown", "Ok", "Failing", "NotConfigured"});
constexpr auto rung_drifts = std::to_array<std::string_view>({"Source", "Unknown", "InSync", "Drifted"});
constexpr auto file_states = std::to_array<std::string_view>({"OnlyInSource", "OnlyInRung", "Different"});

template <class Enum, class Names>
Enum named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Failure(std::format("the database holds the unknown value \"{}\"", name));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view to_string(DriftKind kind) { return drift_kinds.at(static_cast<std::size_t>(kind)); }
std::string_view to_string(HealthState state) { return health_states.at(static_cast<std::size_t>(state)); }
std::string_view to_string(RungDrift drift) { return rung_drifts.at(static_cast<std::size_t>(drift)); }
std::string_view to_string(FileState state) { return file_states.at(static_cast<std::size_t>(state)); }

std::optional<DriftKind> find_drift_kind(std::string_view name) {
  if (std::ranges::find(drift_kinds, name) == drift_kinds.end()) return std::nullopt;
  return named<DriftKind>(drift_kinds, name);
}

DriftKind drift_kind_named(std::string_view name) { return named<DriftKind>(drift_kinds, name); }
HealthState health_state_named(std::string_view name) { return named<HealthState>(health_states, name); }
RungDrift rung_drift_named(std::string_view name) { return named<RungDrift>(rung_drifts, name); }
FileState file_state_named(std::string_view name) { return named<FileState>(file_states, name); }

}  // namespace stackvend::store
