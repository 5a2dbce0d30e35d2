#pragma once

#include <string>
#include <vector>
#include "render/input/policy/policy.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

// A Git Sync connection, as its own request and project content both render it.
namespace stackvend {

struct GitConnection {
  std::string title;
  std::string description;
  std::string url;
  std::string app_id;
  std::string installation_id;
  FetchedValue private_key{"privateKey"};
  std::vector<std::string> decrypters;
  Json secure_version;  // a number, which may have a fraction
  ExternalResources external_resources = ExternalResources::Retain;
};

// Every field of a connection's spec but stackRef.
std::vector<Field> connection_fields();

// An https URL with a host and no user information.
Field safe_url(std::string name, std::string description);

struct ConnectionChildren {
  Child credential;
  Child secure_value;
  Child maker;  // the ExternalSecret that makes the Connection, with the key in it
  Child connection;
};
// `prefix` goes before each logical name. None of them can be armed for deletion.
ConnectionChildren connection_children(const std::string& name, const std::string& prefix = "");

// `gate` is for all four. The last two also wait for the first two.
void render_connection(const GitConnection& connection, const ConnectionChildren& children, const SecretStore& store,
                       const std::string& provider_config, const Gate& gate, Rendering& out);

const Section<std::vector<std::string>>& git_key_prefix_section();

// Refuses a Git credential that names a document which the platform keeps for another use, as its value would be
// copied into the request's namespace and stack. The error goes on `field`.
void check_git_key(const std::string& key, const Policy& policy, Findings& findings, const std::string& field);

}  // namespace stackvend
