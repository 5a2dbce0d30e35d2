#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/consumer/migration.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/tokens.hpp"

namespace stackvend::consumer {

struct Target {
  std::string slug;
  std::string region;

  bool operator==(const Target&) const = default;
};

struct ConsumerProfile {
  std::string name;
  std::string namespace_;
  std::string provider;
  std::string consumer;
  std::string output_path;
  std::vector<std::string> scopes;
  std::vector<Target> targets;
};

const Section<ConsumerProfile>& consumer_profile_section();

// Where consumers' tokens are stored, by invalid profiles too.
std::vector<std::string> consumer_output_paths(const Policy& policy);

// One token for one stack, with all that the policy says about it.
struct Credential {
  ConsumerProfile profile;
  Target target;
  TokenLifetime lifetime;
  NetworkProfile network;
  SecretStore store;
  std::string label_selector;  // project content only

  Values identity() const;
};

// Nothing if the request is refused. A target that the profile lacks is reported on `target_field`.
std::optional<Credential> admit_credential(const Admission& in, const std::string& profile_name, const Target& target,
                                           const std::string& target_field);

// Both kinds are named after their profile, so that a profile has one request.
void require_named_after_profile(const Admission& in, const std::string& profile);
void require_namespace(const Admission& in, const std::string& profile, const std::string& authorized);

}  // namespace stackvend::consumer
