#pragma once

#include <string>
#include <vector>

#include "render/children/blueprint.hpp"
#include "render/children/secrets.hpp"

// A managed resource whose spec must hold a secret has no manifest: an ExternalSecret makes it inside the cluster.
namespace stackvend {

struct YieldedSpec {
  SecretStore store;
  std::vector<FetchedValue> values;
  std::string provider_config;
  std::string for_provider;  // a template that gives a JSON object
};

// Wants both. `yielded` counts as published exactly when `maker` is.
void want_yielded(const Child& maker, const Child& yielded, const Gate& gate, Blueprint& out, const YieldedSpec& spec);

// If this is the spec of such an ExternalSecret, sets whether its resource permits Delete, and marks it with the epoch.
void protect_yielded(Json& spec, bool permits_delete, int epoch);

}  // namespace stackvend
