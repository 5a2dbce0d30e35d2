#include "store/names.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "store/failure.hpp"

namespace stackvend::store {
namespace {

// In the order of the enumerators.
constexpr auto drift_kinds = std::to_array<std::string_view>({"unapplied", "provider", "stray", "branch", "ladder"});
constexpr auto health_states = std::to_array<std::string_view>({"Unknown", "Ok", "Failing", "NotConfigured"});

template <class Enum, class Names>
Enum named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Failure(std::format("the database holds the unknown value \"{}\"", name));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view to_string(DriftKind kind) { return drift_kinds.at(static_cast<std::size_t>(kind)); }
std::string_view to_string(HealthState state) { return health_states.at(static_cast<std::size_t>(state)); }

DriftKind drift_kind_named(std::string_view name) { return named<DriftKind>(drift_kinds, name); }
HealthState health_state_named(std::string_view name) { return named<HealthState>(health_states, name); }

}  // namespace stackvend::store
