#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "render/kit/roles.hpp"

namespace stackvend::access {

// Grafana finds a team by its ID alone, and refuses a second one of the same name.
struct TeamIdentity {
  std::string name;
  std::optional<std::int64_t> existing_id;
};

Field existing_team_field();

// The numeric ID that Grafana gave a team.
std::optional<std::string> team_id(const Lookup& team);

struct ClaimedTeam {
  Child child;
  std::optional<std::string> id;
};

// The request's Team, which takes over the team that it names by ID, or the one of that name which a removed request
// left on the stack. `recovered` is the ID in another of the request's objects.
ClaimedTeam claim_team(const TeamIdentity& team, Rendering& out, std::optional<std::string> recovered = std::nullopt);

}  // namespace stackvend::access
