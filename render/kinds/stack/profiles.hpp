#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "render/input/policy/policy.hpp"

// The parts of the policy that a stack request selects from.
namespace stackvend {

struct Organization {
  std::string provider_config;
  std::vector<std::string> allowed_regions;
  std::vector<std::string> allowed_usages;
};

struct SecretRef {
  std::string name;
  std::string key;
};

struct SsoProfile {
  std::string provider_name;
  Json settings;  // {"oauth2Settings": [...]} or {"samlSettings": [...]}; null in a profile that is only observed
  std::vector<std::string> secrets;
};

struct IncidentProfile {
  std::string url;
  SecretRef authorization;
};

struct ExpiryPolicy {
  std::chrono::seconds warning_before{};
  std::string warning_folder_uid;
};

struct GoldenSlo {
  std::string name;
  std::string description;
  std::string datasource_uid;
  double objective = 0;
  std::string window;
  std::string success_metric;
  std::string total_metric;
};

struct RetentionProfile {
  std::string config_type;
  std::string contents;
  std::vector<std::string> matchers;
};

const Section<Organization>& organization_section();
const Section<std::vector<std::string>>& allowed_usages_section();
const Section<std::string>& secret_prefix_section();
const Section<SsoProfile>& sso_section();
const Section<IncidentProfile>& incident_section();
const Section<ExpiryPolicy>& expiry_section();
const Section<GoldenSlo>& golden_slo_section();
const Section<RetentionProfile>& retention_section();

std::string secret_prefix(const Policy& policy, Findings& findings);

}  // namespace stackvend
