#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/input/policy/policy.hpp"
#include "render/model/record.hpp"

// What becomes of the access that a claim grants, once it asks for that no more.
namespace stackvend {

enum class AccessRemoval { Retain, Revoke };

const Section<AccessRemoval>& access_removal_section();
// Nothing while the policy, or this field of it, cannot be read.
std::optional<AccessRemoval> access_removal(const Policy& policy);

enum class GrantState { Granted, Revoking, Retained };
inline constexpr std::array kGrantStates = {"Granted", "Revoking", "Retained"};

struct StandingGrant {
  Grant grant;
  GrantState state = GrantState::Granted;
};

// What the record's children have put into Grafana, and nothing has taken away. `access` is that of its spec.
std::vector<StandingGrant> standing_grants(const Record& record, const Access& access);

// For Record::dropped_grants, when a request that was published as `was` is accepted as `is`.
std::vector<Grant> dropped_grants(const Record& published, const Access& was, const Access& is);

// Each of this state as a sentence, such as "team Operations has role Readers".
std::vector<std::string> describe_grants(const Record& record, const Access& access, GrantState state);

}  // namespace stackvend
