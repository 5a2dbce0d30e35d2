#pragma once

#include <string>

#include "render/kit/consumer/credential.hpp"
#include "render/kit/consumer/staging.hpp"
#include "render/kit/git_connection.hpp"
#include "render/kit/git_repository.hpp"

namespace stackvend::consumer {

struct ProjectStack {
  std::string slug;
  std::string region;
  std::string provider;

  Target target() const { return {slug, region}; }
};

struct ProjectProfile {
  std::string name;
  std::string namespace_;
  std::string consumer_profile;
  ProjectStack project;
  Target central;
  std::string label_name;
  std::string label_value;
  GitConnection git;
  GitRepository repository;  // without its UID and connection, which follow from the name

  std::string connection_name() const { return name + "-git"; }
  std::string label_selector() const;
  Values project_identity() const;
  Values identity(const Credential& credential) const;
};

const Section<ProjectProfile>& project_profile_section();

// The side that is refused for a profile that is missing or invalid.
Side side_of_faults(const Policy& policy, const std::string& profile);
// The side that is refused for a change to this key of the identity's values.
Side side_of_value(const ProjectProfile& profile, const std::string& key);

// The central stack's token, restricted to the project's label. Nothing if the request is refused.
std::optional<Credential> admit_project_credential(const Admission& in, const ProjectProfile& profile);

// Refuses a stack consumer that would get a project's token without its label restriction.
void require_unreserved(const Admission& in, const std::string& consumer_profile);

}  // namespace stackvend::consumer
