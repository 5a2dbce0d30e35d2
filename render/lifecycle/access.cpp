#include "render/lifecycle/access.hpp"

#include <format>

#include "render/provider/types.hpp"

namespace stackvend {
namespace {

std::optional<GrantState> state_of_child(const Record& record, const std::string& name, bool is_asked_for) {
  for (const ChildRecord& child : record.children)
    if (child.standing != Standing::Withheld && name_of(child) == name)
      return child.revoking ? GrantState::Revoking : is_asked_for ? GrantState::Granted : GrantState::Retained;
  const bool is_left = std::ranges::count(record.left_behind, name, &LeftBehind::what) > 0;
  return is_left ? std::optional(GrantState::Retained) : std::nullopt;
}

std::string in_words(const Grant& grant, const Access& access) {
  using enum Grant::Holder;
  if (grant.is_membership())
    return std::format("{}{} is in team {} as {}", grant.type == Group ? "the group " : "", grant.holder,
                       access.subject, grant.right);
  const char* sort = grant.type == Team ? "team" : grant.type == BasicRole ? "every" : "user";
  return std::format("{} {} has {}", sort, grant.holder == access.team_object ? access.subject : grant.holder,
                     grant.right);
}

}  // namespace

const Section<AccessRemoval>& access_removal_section() {
  static const Section<AccessRemoval> section{
      {.field = field::choice("accessRemoval",
                              "Revoke deletes in Grafana what a removed access claim, or a role that is taken off one, "
                              "has made. Retain if left out.",
                              {"Retain", "Revoke"})}};
  return section;
}

std::optional<AccessRemoval> access_removal(const Policy& policy) {
  if (!policy.usable() || !policy.contents(access_removal_section()).whole.faults.empty()) return std::nullopt;
  return policy.valid_value(access_removal_section()).value_or(AccessRemoval::Retain);
}

std::vector<StandingGrant> standing_grants(const Record& record, const Access& access) {
  // Whatever a team had goes with it.
  if (!access.team_object.empty() && !state_of_child(record, types::kTeam.kind + " " + access.team_object, true))
    return {};
  const bool is_live = !record.decommission.removing() && !record.decommission.removed();
  std::vector<StandingGrant> standing;
  for (const std::vector<Grant>* grants : {&access.grants, &record.dropped_grants})
    for (const Grant& grant : *grants)
      if (const auto state = state_of_child(record, grant.child, is_live && grants == &access.grants))
        standing.push_back({grant, *state});
  return standing;
}

std::vector<Grant> dropped_grants(const Record& published, const Access& was, const Access& is) {
  std::vector<Grant> dropped;
  for (auto& [grant, state] : standing_grants(published, was))
    if (std::ranges::count(is.grants, grant.list, &Grant::list) == 0) dropped.push_back(std::move(grant));
  std::ranges::sort(dropped);
  return dropped;
}

std::vector<std::string> describe_grants(const Record& record, const Access& access, GrantState state) {
  std::vector<std::string> sentences;
  for (const StandingGrant& each : standing_grants(record, access))
    if (each.state == state) sentences.push_back(in_words(each.grant, access));
  return sentences;
}

}  // namespace stackvend
