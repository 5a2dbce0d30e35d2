#pragma once

#include <set>
#include <stop_token>
#include <string>

#include "render/base/tree.hpp"
#include "render/kit/secrets.hpp"
#include "render/model/identity.hpp"
#include "render/model/settings.hpp"

namespace stackvend::doctor {

// What the requests will need once every gate is open.
struct Needs {
  bool policy_usable = true;
  std::set<ResourceType> types;
  std::optional<SecretStore> store;
  std::set<std::string> namespaces;
  std::set<std::pair<std::string, std::string>> provider_configs;  // namespace and name of those that nothing renders
  std::set<std::string> content_urls;
};

// Without any request, they are those of a first stack in the default namespace.
Needs needs_of(const Tree& source, const RenderSettings& settings, const std::stop_token& stop);

}  // namespace stackvend::doctor
