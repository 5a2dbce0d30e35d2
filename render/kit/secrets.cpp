#include "render/kit/secrets.hpp"

#include "render/provider/managed.hpp"

#include <format>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

// External Secrets respells "1h" when it adds its finalizer, and Argo CD would put it back for ever.
constexpr const char* kRefreshInterval = "1h0m0s";

constexpr const char* kFlatSeparator = "--";

// Each store has a schema of its own. Existing IAM policies allow deletion only of documents with exactly this tag.
Json push_metadata(SecretStore::Provider provider) {
  const Json tags = {{"grafana-cloud-vending-machine", "managed"}};
  Json spec = {{provider == SecretStore::Provider::Gcp ? "labels" : "tags", tags}};
  if (provider == SecretStore::Provider::Aws) spec["secretPushFormat"] = "string";
  return {{"apiVersion", "kubernetes.external-secrets.io/v1alpha1"}, {"kind", "PushSecretMetadata"}, {"spec", spec}};
}

Json reference(const SecretStore& store) { return {{"name", store.name}, {"kind", store.kind}}; }

}  // namespace

std::string SecretStore::key_of(const std::string& path) const {
  if (provider == Provider::Aws) return path;
  std::vector<std::string> steps = split(path, '/');
  std::erase(steps, "");
  return join(steps, provider == Provider::Vault ? "/" : kFlatSeparator);
}

Complaint SecretStore::check_key(const std::string& key) const {
  if (provider == Provider::Gcp && !matches(key, "^[A-Za-z0-9_-]{1,255}$"))
    return "must be up to 255 letters, digits, hyphens and underscores in GCP Secret Manager";
  if (provider == Provider::Azure && !matches(key, "^[A-Za-z0-9-]{1,127}$"))
    return "must be up to 127 letters, digits and hyphens in Azure Key Vault";
  return std::nullopt;
}

std::string key_below(const std::string& key, const std::string& name) {
  return key + (key.find('/') == std::string::npos ? kFlatSeparator : "/") + name;
}

const Section<SecretStore>& secret_store_section() {
  using namespace field;
  static const Section<SecretStore> section{
      {.field = object(
           "secretStoreRef", "The External Secrets store that holds every credential.",
           {text("name", "The store's name; grafana-vending-secrets if empty.").into(&SecretStore::name),
            choice("kind", "SecretStore if empty.", {"SecretStore", "ClusterSecretStore", ""}).into(&SecretStore::kind),
            choice("provider",
                   "What is behind it; aws if left out. gcp and azure allow no slash in a key, so -- stands for each.",
                   {"aws", "vault", "gcp", "azure"})
                .into(&SecretStore::provider)})}};
  return section;
}

SecretStore secret_store(const Policy& policy, Findings& findings) {
  const SecretStore usual, given = policy.value(secret_store_section(), findings, "spec").value_or(usual);
  return {given.name.empty() ? usual.name : given.name, given.kind.empty() ? usual.kind : given.kind, given.provider};
}

std::string template_literal(std::string_view text) {
  std::string literal;
  const std::string json = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  for (std::size_t at = 0; at < json.size();) {
    const char32_t c = next_code_point(json, at).value();
    // The result is read as YAML, which refuses or folds some characters that JSON allows.
    const bool upsets_yaml =
        (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
    if (c == '{' || c == '}' || upsets_yaml)
      literal += std::format("\\u{:04x}", static_cast<std::uint32_t>(c));
    else
      append_utf8(literal, c);
  }
  return literal;
}

std::string template_value(std::string_view key) {
  return "(or (index . " + template_literal(key) + R"( | toString) (fail "the token is empty")))";
}

std::string template_secret(std::string_view key) { return "{{ " + template_value(key) + " | toJson }}"; }

std::string template_object(const std::vector<std::pair<std::string, std::string>>& members) {
  std::string text;
  for (const auto& [key, value] : members) text += (text.empty() ? "{" : ",") + template_literal(key) + ":" + value;
  return text + "}";
}

Json push_secret(const SecretStore& store, const PushedDocument& document) {
  Json entry;
  entry["match"] = {{"secretKey", document.file}, {"remoteRef", {{"remoteKey", document.store_path}}}};
  if (store.provider != SecretStore::Provider::Vault) entry["metadata"] = push_metadata(store.provider);
  Json spec = {{"refreshInterval", kRefreshInterval}, {"updatePolicy", "Replace"}, {"deletionPolicy", "None"}};
  spec["secretStoreRefs"] = one(reference(store));
  spec["selector"]["secret"]["name"] = document.source_secret;
  spec["template"] = {{"engineVersion", "v2"}, {"mergePolicy", "Replace"}};
  spec["template"]["data"][document.file] = document.content;
  spec["data"] = one(std::move(entry));
  return spec;
}

Json external_secret(const SecretStore& store, const std::string& target, const std::vector<FetchedValue>& values,
                     const Json& templates) {
  Json spec = {{"refreshInterval", kRefreshInterval}, {"secretStoreRef", reference(store)}};
  spec["target"] = {{"name", target}, {"creationPolicy", "Owner"}, {"deletionPolicy", "Retain"}};
  if (!templates.is_null()) spec["target"]["template"] = {{"engineVersion", "v2"}, {"data", templates}};
  for (const FetchedValue& value : values)
    spec["data"].push_back(
        {{"secretKey", value.secret_key}, {"remoteRef", {{"key", value.store_path}, {"property", value.property}}}});
  return spec;
}

Json provider_config(const std::string& in_namespace, const std::string& secret, const std::string& key) {
  Json spec;
  spec["credentials"] = {{"source", "Secret"},
                         {"secretRef", {{"name", secret}, {"namespace", in_namespace}, {"key", key}}}};
  return spec;
}

}  // namespace stackvend
