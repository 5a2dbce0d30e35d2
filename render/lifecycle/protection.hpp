#pragma once

#include "render/base/json.hpp"
#include "render/lifecycle/stages.hpp"
#include "render/model/observation.hpp"
#include "render/model/record.hpp"

namespace stackvend {

// Rewrites a child's manifest to the protection, revocation and epochs in its record. It needs neither the request nor
// the policy, so a stack can be disarmed when both are broken.
void protect(Json& manifest, const ChildRecord& child);

// Whether the live object is known to have the protection that was published for it, or to be absent. Argo CD skips
// commits and prunes by the live object, so until then a withdrawal could act on an older protection.
bool protection_applied(const ChildRecord& child, const Lookup& seen);
// The first published child for which that does not hold.
const ChildRecord* unapplied_protection(const Record& record, const Observation& observed);

// Whether the provider and External Secrets have taken up the armed form of every lifecycle child. Judged on live
// objects alone, because Ready may be left over from before the arming.
Evidence armed_evidence(const Record& record, const Observation& observed);

}  // namespace stackvend
