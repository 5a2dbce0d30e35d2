#pragma once

#include <string>
#include <vector>

#include "render/kit/rendering.hpp"
#include "render/kit/secrets.hpp"

// A managed resource whose spec must hold a secret has no manifest: an ExternalSecret makes it inside the cluster.
namespace stackvend {

struct GeneratedSpec {
  SecretStore store;
  std::vector<FetchedValue> values;
  std::string provider_config;
  std::string for_provider;  // a template that gives a JSON object
};

// Wants both. `generated` counts as published exactly when `maker` is.
void want_generated(const Child& maker, const Child& generated, const Gate& gate, Rendering& out,
                    const GeneratedSpec& spec);

}  // namespace stackvend
