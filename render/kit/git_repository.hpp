#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/kind.hpp"
#include "render/provider/types.hpp"

// A Git Sync repository, as its own request, a ladder's rung and project content render it.
namespace stackvend {

inline constexpr std::string_view kRepositoryKind = "GrafanaProvisioningRepository";

struct GitRepository {
  std::string uid;
  std::string connection;  // its UID in Grafana
  Json settings;           // passed on as they are
  std::optional<Json> secure;
  std::optional<std::int64_t> secure_version;

  // Those of the settings that admission looks at.
  std::string type;
  std::string sync_target;
  std::optional<Json> pull_request;
  std::string signer_name;
  std::string signer_email;
  std::string signing_method;
};

// The fields of spec.repository, but for uid and connectionRef.
std::vector<Field> repository_fields();
// The rule for an object of those fields: it has the block that its type names, and no other.
Complaint check_type_block(const GitRepository& repository);

Child repository_child(const std::string& name, const GitRepository& repository);
Json repository_spec(const GitRepository& repository, const std::string& provider_config);
// What makes two repositories with one UID on one stack exclude each other.
Claim repository_claim(const std::string& uid, const std::string& stack);

}  // namespace stackvend
