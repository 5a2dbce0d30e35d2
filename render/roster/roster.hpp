#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "render/base/tree.hpp"
#include "render/lifecycle/access.hpp"
#include "render/model/settings.hpp"

// Which stacks there are and who has what in them, as records of the ledger say.
namespace stackvend::roster {

// By the name of its file.
bool is_of_stack(const std::string& record_path);
bool is_of_access_claim(const std::string& record_path);

struct Stack {
  Identity id;
  std::string organization;
  std::string region;
  std::string usage;
  std::string profile;
  std::map<std::string, std::string> labels;
  std::string url;
  std::optional<Time> expires_at;
  Stage stage = Stage::None;
  std::string ladder;
  std::string file;
};

Stack stack_of(const Record& record);
// `wanted` is KEY=VALUE.
bool has_label(const Stack& stack, const std::string& wanted);
Json as_json(const Stack& stack);

// When a grant, as it is now, was first accepted.
struct Origin {
  std::string file;
  std::string commit;  // of the source branch
  Time since;
};

// An access claim, with what it has put into Grafana.
struct Claim {
  Identity id;
  std::string stack;
  Access access;
  std::vector<StandingGrant> grants;
  std::map<Grant, Origin> origins;
};

// Without origins.
Claim claim_of(const Record& record);
// What the record's spec asks for, or has dropped to no effect.
std::set<Grant> grants_mentioned(const Record& record);
// What the request asks for in a commit of the source branch; nothing if it is not there or not valid.
std::vector<Grant> grants_asked(const Tree& source, const Record& record, const RenderSettings& settings);

// One right of one holder, directly or through a team.
struct Entitlement {
  std::string stack;
  Grant::Holder type = Grant::Holder::User;
  std::string holder;
  std::string team;
  std::string right;
  std::vector<std::string> permissions;
  GrantState state = GrantState::Granted;
  Identity request;  // these two of whichever came last, the place in the team or the team's right
  Origin origin;
};

struct Question {
  std::optional<std::string> user;  // in any case
  std::optional<std::string> stack;
};

// Sorted by stack, holder and right.
std::vector<Entitlement> entitlements(const std::vector<Claim>& claims, const Question& question);
Json as_json(const Entitlement& entitlement);
// {items, remaining}: what is granted, and what nothing grants any more and is still in Grafana.
Json as_json(const std::vector<Entitlement>& entitlements);

}  // namespace stackvend::roster
