#pragma once

#include <string>
#include <vector>

#include "render/engine/admission/candidate.hpp"

// A request that names a Secret and a URL can have Grafana send the one to the other.
namespace stackvend {

const Section<std::vector<std::string>>& request_secrets_section();

// Notes the Secrets that it names, and refuses those that the policy keeps from requests.
void check_named_secrets(Candidate& candidate, const Policy& policy);
// Once its claims are known. Ownership then keeps it from naming what a child writes.
void claim_named_secrets(Candidate& candidate, const Policy& policy);
void refuse_secret(Candidate& candidate, const std::string& name, const std::string& why);

// Only the cluster knows an organization's Secret. The gate is closed while that cannot be seen.
Gate guard_organization_secrets(Candidate& candidate, const Policy& policy, const Observation& observed);

}  // namespace stackvend
