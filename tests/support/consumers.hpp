#pragma once

#include <stdexcept>
#include <string>

#include "tests/support/world.hpp"

// What the tests of stack consumers and project content share.
namespace stackvend::test {

inline constexpr const char* kObserver = "Stack/app-observed-stack";
inline constexpr const char* kPolicy = "AccessPolicy/app-access-policy";
inline constexpr const char* kToken = "AccessPolicyRotatingToken/app-token";
inline constexpr const char* kPush = "PushSecret/app-credentials";
inline constexpr const char* kExternalName = "/metadata/annotations/crossplane.io~1external-name";

inline std::string policy_text(const std::string& spec) {
  return "apiVersion: platform.example.org/v1beta1\nkind: GrafanaVendingConfig\nspec: " + spec + "\n";
}

// Writes the consumer profile "reader", with `patch` merged into it.
inline void consumer_profile(World& world, const std::string& patch = "{}") {
  Json profile = yaml(
      "{name: reader, namespace: grafana-vending, providerConfigName: acmeorg, targets: [{slug: central, region: "
      "prod-eu-west-0}, {slug: spare, region: prod-eu-west-0}], consumer: {name: app, outputSecretPath: "
      "/consumers/app}, scopes: ['metrics:read', 'logs:read']}");
  profile.merge_patch(yaml(patch));
  world.files["platform/consumers.yaml"] = policy_text("{stackConsumerProfiles: [" + profile.dump() + "]}");
}

// Pastes the entry that ends the request's refusal.
inline void accept_migration(World& world, const std::string& name) {
  const std::string& remedy = first_error(world.status(name).diagnostics)->remedy;
  world.files["platform/migration.yaml"] =
      policy_text("\n  acceptedMigrations:\n    " + remedy.substr(remedy.find("- {")));
}

inline void step_until(World& world, const std::string& object) {
  world.publish();
  for (int steps = 0; world.manifest(object).is_null(); ++steps) {
    if (steps > 20) throw std::logic_error(object + " is never published");
    world.step();
  }
}

inline void set_live(World& world, const std::string& object, const std::string& pointer, const Json& value) {
  world.cluster.edit(object, [&](Json& live) { live[Json::json_pointer(pointer)] = value; });
}

inline Json reported(const World& world, const std::string& object, const char* field) {
  return world.cluster.live(object).at("status").at("atProvider").at(field);
}

// As published; null if there is none.
inline Json external_name(const World& world, const std::string& object) {
  return world.manifest(object).at("metadata").at("annotations").value("crossplane.io/external-name", Json());
}

}  // namespace stackvend::test
