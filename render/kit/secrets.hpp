#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "render/base/json.hpp"
#include "render/input/policy/policy.hpp"

// The `spec` of External Secrets objects, which move credentials without stackvend ever seeing one.
namespace stackvend {

struct SecretStore {
  enum class Provider { Aws, Vault, Gcp, Azure };

  std::string name = "grafana-vending-secrets";
  std::string kind = "SecretStore";
  Provider provider = Provider::Aws;

  // What this store calls the document at a path.
  std::string key_of(const std::string& path) const;
  // What is wrong with a key, as "must ...".
  Complaint check_key(const std::string& key) const;
};

// The key of a document below one that key_of gave.
std::string key_below(const std::string& key, const std::string& name);

const Section<SecretStore>& secret_store_section();
SecretStore secret_store(const Policy& policy, Findings& findings);

// A JSON string for use inside a Go template. Braces are escaped, so no text can start an action.
std::string template_literal(std::string_view text);
// The expression for a key of the source Secret. It fails the template if the key is missing or empty.
std::string template_value(std::string_view key);
// The action that writes that as a JSON string.
std::string template_secret(std::string_view key);
// A template that yields one JSON object, with members in this order. Each value is a literal or an action.
std::string template_object(const std::vector<std::pair<std::string, std::string>>& members);

struct PushedDocument {
  std::string source_secret;
  std::string file;
  std::string store_path;
  std::string content;  // a template
};
Json push_secret(const SecretStore& store, const PushedDocument& document);

struct FetchedValue {
  std::string secret_key;
  std::string store_path;
  std::string property;
};
// `templates` maps the keys of the target Secret to templates; when null, the values are written as they are.
Json external_secret(const SecretStore& store, const std::string& target, const std::vector<FetchedValue>& values,
                     const Json& templates = nullptr);

// A ProviderConfig that reads its credentials from this key of a Secret.
Json provider_config(const std::string& in_namespace, const std::string& secret, const std::string& key);

}  // namespace stackvend
