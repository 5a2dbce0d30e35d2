#pragma once

#include "render/engine/decide/decision.hpp"

// Carries a request over to a cluster that lacks its objects, so that the provider finds what they made in Grafana.
namespace stackvend {

// Under --rebind, and whatever the source says of the request. It has the pass to itself. Empty if nothing is to do.
std::optional<Decision> decide_recovery(const PassContext& pass, const Kind* kind, const Record& published);

// Gives a manifest the external name that its child adopts, or that the object does which it generates.
void name_adopted(Json& manifest, const ChildRecord& child, const Record& record);

}  // namespace stackvend
