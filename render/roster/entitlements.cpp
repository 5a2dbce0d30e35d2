#include <set>

#include "render/base/text.hpp"
#include "render/engine/admission/intake.hpp"
#include "render/input/fields/validate.hpp"
#include "render/roster/roster.hpp"

namespace stackvend::roster {
namespace {

Access access_in(const Identity& id, const Json& spec) {
  const Kind& kind = *find_kind(id.kind);
  return kind.access(id, {kind.spec, spec});
}

struct Held {
  const Claim* claim;
  const StandingGrant* standing;

  const Grant& grant() const { return standing->grant; }
  Entitlement entitlement(const std::string& holder, const std::string& team) const {
    return {claim->stack,
            grant().type,
            holder,
            team,
            grant().right,
            grant().permissions,
            standing->state,
            claim->id,
            claim->origins.at(grant())};
  }
};

// Without what a removed claim has left, where another has taken that list over.
std::vector<Held> held_in(const std::vector<const Claim*>& claims) {
  const auto list_of = [](const Held& held) {
    return std::pair(lower_case(held.claim->access.subject), held.grant().list);
  };
  std::vector<Held> all;
  std::set<std::pair<std::string, std::string>> enforced;
  for (const Claim* claim : claims)
    for (const StandingGrant& standing : claim->grants) {
      all.push_back({claim, &standing});
      if (standing.state == GrantState::Granted) enforced.insert(list_of(all.back()));
    }
  std::erase_if(all, [&](const Held& held) {
    return held.standing->state == GrantState::Retained && enforced.contains(list_of(held));
  });
  return all;
}

Entitlement through_team(const Entitlement& member, Entitlement right) {
  right.type = member.type;
  right.holder = member.holder;
  if (member.state == GrantState::Revoking || right.state == GrantState::Granted) right.state = member.state;
  if (member.origin.since > right.origin.since)
    std::tie(right.request, right.origin) = std::tie(member.request, member.origin);
  return right;
}

void add_of_one_stack(const std::vector<const Claim*>& claims, std::vector<Entitlement>& rows) {
  std::map<std::string, std::string> team_names;
  for (const Claim* claim : claims) team_names[claim->access.team_object] = claim->access.subject;
  const std::vector<Held> all = held_in(claims);
  std::multimap<std::string, Entitlement> members;  // by team
  for (const Held& held : all)
    if (const std::string& team = held.claim->access.subject; held.grant().is_membership())
      members.emplace(lower_case(team), rows.emplace_back(held.entitlement(held.grant().holder, team)));
  for (const Held& held : all) {
    const std::string& holder = held.grant().holder;
    if (held.grant().is_membership()) continue;
    const bool is_team = held.grant().type == Grant::Holder::Team;
    const std::string team = !is_team ? "" : team_names.contains(holder) ? team_names.at(holder) : holder;
    const Entitlement right = rows.emplace_back(held.entitlement(is_team ? team : holder, team));
    for (auto [member, end] = members.equal_range(lower_case(team)); member != end; ++member)
      rows.push_back(through_team(member->second, right));
  }
}

}  // namespace

Claim claim_of(const Record& record) {
  Claim claim{record.id, record.stack, access_in(record.id, record.spec)};
  claim.grants = standing_grants(record, claim.access);
  return claim;
}

std::set<Grant> grants_mentioned(const Record& record) {
  const Access access = access_in(record.id, record.spec);
  std::set<Grant> grants(record.dropped_grants.begin(), record.dropped_grants.end());
  grants.insert(access.grants.begin(), access.grants.end());
  return grants;
}

std::vector<Grant> grants_asked(const Tree& source, const Record& record, const RenderSettings& settings) {
  const std::optional<Entry> directory = source.find(record.source_folder());
  if (!directory || directory->type != EntryType::Directory) return {};
  const std::shared_ptr<const Folder> folder = read_folder(source, record.source_folder(), *directory);
  for (const Document& document : folder->documents) {
    if (identity_of(document.root, settings) != record.id) continue;
    Diagnostics errors;
    const Json whole =
        validate(document.root, document_schema(*find_kind(record.id.kind), settings.api_group), "", errors);
    if (errors.empty()) return access_in(record.id, whole.at("spec")).grants;
  }
  return {};
}

std::vector<Entitlement> entitlements(const std::vector<Claim>& claims, const Question& question) {
  std::map<std::pair<std::string, std::string>, std::vector<const Claim*>> by_stack;
  for (const Claim& claim : claims)
    if (question.stack.value_or(claim.stack) == claim.stack)
      by_stack[{claim.stack, claim.id.namespace_}].push_back(&claim);
  std::vector<Entitlement> rows;
  for (const auto& [stack, of_stack] : by_stack) add_of_one_stack(of_stack, rows);
  if (question.user)
    std::erase_if(rows, [user = lower_case(*question.user)](const Entitlement& row) {
      return row.type == Grant::Holder::Team || row.type == Grant::Holder::BasicRole || lower_case(row.holder) != user;
    });
  const auto key = [](const Entitlement& row) {
    return std::tie(row.stack, row.type, row.holder, row.team, row.right, row.state);
  };
  std::ranges::stable_sort(rows, {}, key);
  // Someone can be both a member and an administrator.
  const auto repeats = std::ranges::unique(rows, {}, key);
  rows.erase(repeats.begin(), repeats.end());
  return rows;
}

Json as_json(const Entitlement& entitlement) {
  return {{"stack", entitlement.stack},
          {"holderType", word_of(entitlement.type, kHolders)},
          {"holder", entitlement.holder},
          {"team", entitlement.team.empty() ? Json() : Json(entitlement.team)},
          {"right", entitlement.right},
          {"permissions", entitlement.permissions},
          {"state", word_of(entitlement.state, kGrantStates)},
          {"namespace", entitlement.request.namespace_},
          {"kind", entitlement.request.kind},
          {"name", entitlement.request.name},
          {"file", entitlement.origin.file},
          {"commit", entitlement.origin.commit},
          {"since", format_time(entitlement.origin.since)}};
}

Json as_json(const std::vector<Entitlement>& entitlements) {
  Json lists = {{"items", Json::array()}, {"remaining", Json::array()}};
  for (const Entitlement& each : entitlements)
    lists[each.state == GrantState::Granted ? "items" : "remaining"].push_back(as_json(each));
  return lists;
}

}  // namespace stackvend::roster
