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
  bool has_secure = false;
  std::optional<std::int64_t> secure_version;
};

// The fields of spec.repository, but for uid and connectionRef.
std::vector<Field> repository_fields();
// The rule for an object of those fields: it has the block that its type names, and no other.
std::optional<std::string> check_type_block(const Json& repository);
// A uid and a connectionRef in `repository` are passed over.
GitRepository decode_repository(const Json& repository, std::string uid, std::string connection);

Child repository_child(const std::string& name, const GitRepository& repository);
Json repository_spec(const GitRepository& repository, const std::string& provider_config);
// What makes two repositories with one UID on one stack exclude each other.
Claim repository_claim(const std::string& uid, const std::string& stack);

}  // namespace stackvend
