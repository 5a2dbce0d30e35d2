#pragma once

#include <array>
#include <compare>
#include <string>
#include <vector>

namespace stackvend {

// One right of one holder. Users and groups get their place in a team, and the others a role or a permission.
struct Grant {
  enum class Holder { User, Group, Team, BasicRole, UserId };

  Holder type = Holder::User;
  std::string holder;  // a team goes by the name of its object
  std::string right;   // such as "member", "role Readers" or "Edit on folder billing"
  // The list that it is in. The provider enforces a list as a whole, unless it is empty or left out.
  std::string list;
  std::string child;                     // the one that makes it, as name_of gives that
  std::vector<std::string> permissions;  // of a custom role

  bool is_membership() const { return type == Holder::User || type == Holder::Group; }
  auto operator<=>(const Grant&) const = default;
};

// These words are part of the ledger's format.
inline constexpr std::array kHolders = {"user", "group", "team", "basicRole", "userId"};

// What an access claim asks for.
struct Access {
  std::string subject;      // the name in Grafana of its team, or its folder or dashboard in words
  std::string team_object;  // empty unless it has a team
  std::vector<Grant> grants;
};

}  // namespace stackvend
