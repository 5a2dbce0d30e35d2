#include "render/kit/teams.hpp"

#include "render/base/text.hpp"

namespace stackvend::access {
namespace {

constexpr const char* kAdoptedKey = "adoptedTeam";

// The memory key, but for the team's ID, under which a request keeps the name. A stack that is made anew reuses IDs.
std::string name_key(const Rendering& out) { return "name on stack " + out.stack_id().value_or("") + " of team "; }

// The ID of a team of this name, unless some request has since given that team another.
std::optional<std::string> team_left_on_stack(const std::string& name, const Rendering& out) {
  if (!out.surroundings().neighbours) return std::nullopt;
  const std::string prefix = name_key(out);
  std::map<std::string, std::set<std::string>> names;
  for (const Memory* memory : out.surroundings().neighbours())
    for (const auto& [key, value] : memory->entries)
      if (key.starts_with(prefix)) names[key.substr(prefix.size())].insert(value);
  std::erase_if(names, [&](const auto& entry) { return entry.second != std::set{name}; });
  return names.size() == 1 ? std::optional(names.begin()->first) : std::nullopt;
}

// A request that returns during its removal forgets its memory, and must not change a Team that is still published.
std::optional<std::string> team_in_manifest(const Child& team, const Rendering& out) {
  const Surroundings& around = out.surroundings();
  if (!around.published_manifest) return std::nullopt;
  const std::string name = text_at(around.published_manifest(*around.record->child(*team.type, team.name)),
                                   "/metadata/annotations/crossplane.io~1external-name");
  return name.empty() ? std::nullopt : std::optional(split(name, ':').back());
}

}  // namespace

Field existing_team_field() {
  return field::integer("existingId", "The ID of a team in Grafana to take over, in place of creating one.")
      .at_least(1)
      .immutable_once_set();
}

std::optional<std::string> team_id(const Lookup& team) {
  std::optional<std::string> id = team.fact(types::kTeam.team_id);
  return id && positive_integer(*id) ? id : std::nullopt;
}

ClaimedTeam claim_team(const TeamIdentity& team, Rendering& out, std::optional<std::string> recovered) {
  // Grafana does not tell team names apart by case.
  const std::string name = lower_case(team.name);
  out.claim(in_stack("team " + Json(name).dump(), out));

  Child child{"team", &types::kTeam, out.name() + "-team"};
  const Lookup seen = out.look(child);
  const std::optional<std::string> id = out.known("teamId", team_id(seen), std::move(recovered));

  std::optional<std::string> adopted = out.recall(kAdoptedKey);
  if (!adopted && team.existing_id) adopted = std::to_string(*team.existing_id);
  if (!adopted && out.published(child) && !out.recall("teamId")) adopted = team_in_manifest(child, out);
  if (!adopted && !id && !seen.present() && !out.published(child)) adopted = team_left_on_stack(name, out);
  const bool assumed = out.surroundings().observed.assumed();
  if (adopted && id && id != adopted && !out.recall(kAdoptedKey) && !assumed)
    out.findings().error("FixedField", "spec.team.existingId",
                         "this request already manages the team with the ID " + *id,
                         "Remove the field. Another team takes another request.");
  // The provider makes a new team if that one is gone, and the name follows it.
  const std::optional<std::string> current = id && !assumed ? id : adopted;
  if (adopted) {
    out.remember(kAdoptedKey, *current);
    child.external_name = "1:" + *current;
  }
  if (current) out.claim(in_stack("the team with the ID " + *current, out));
  if (current) out.remember(name_key(out) + *current, name);
  return {child, id};
}

}  // namespace stackvend::access
