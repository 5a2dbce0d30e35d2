#include "render/kit/git_connection.hpp"
#include <algorithm>
#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "render/kit/consumer/credential.hpp"
#include "render/kit/generated_resource.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

constexpr const char* kKey = "privateKey";
constexpr const char* kSecureValueDescription = "Git Sync credential";  // the provider allows 25 characters
constexpr const char* kNoInlineKey =
    "Remove it, and replace the key if it was real. Name the key's place in the secret store in credential.remoteRef.";

// The provider wants the key in base64, as a Secret stores it.
std::string for_provider_template(const GitConnection& connection, const std::string& uid) {
  const std::string github = template_object({{"appId", template_literal(connection.app_id)},
                                              {"installationId", template_literal(connection.installation_id)}});
  const std::string spec = template_object({{"title", template_literal(connection.title)},
                                            {"type", template_literal("github")},
                                            {"description", template_literal(connection.description)},
                                            {"url", template_literal(connection.url)},
                                            {"github", github}});
  const std::string key = template_object({{"create", R"("{{ .privateKey | b64enc }}")"}});
  return template_object({{"metadata", template_object({{"uid", template_literal(uid)}})},
                          {"spec", spec},
                          {"secure", template_object({{kKey, key}})},
                          {"secureVersion", connection.secure_version.dump()}});
}

}  // namespace

Field safe_url(std::string name, std::string description) {
  // Whatever is refused here may hold a password.
  return field::text(std::move(name), std::move(description) + " Give an https URL, with no user name or password.")
      .between(9, 2048)
      .sensitive()
      .matching("^https://[^/@]+(/.*)?$", "an https URL with a host, and no user name or password")
      .checked([](const std::string& url) -> Complaint {
        if (is_plain_url(url)) return std::nullopt;
        return "must be a URL with a host";
      });
}

std::vector<Field> connection_fields() {
  using namespace field;
  return {
      text("title", "The connection's name in Grafana.").between(1, 190).required().into(&GitConnection::title),
      choice("type", "Only a GitHub App is supported.", {"github"}).required(),
      text("description", "What the connection is for.").between(1, 1024).required().into(&GitConnection::description),
      safe_url("url", "The Git host or repository.").required().into(&GitConnection::url),
      object("github", "The GitHub App.",
             {text("appId", "The App's ID, in quotes.").between(1, 190).required().into(&GitConnection::app_id),
              text("installationId", "The ID of its installation, in quotes.")
                  .between(1, 190)
                  .required()
                  .into(&GitConnection::installation_id)})
          .required(),
      object("credential", "The App's private key.",
             {object("remoteRef", "Where the secret store holds it, in PEM form.",
                     {text("key", "The document.").between(1, 1024).required().into(&FetchedValue::store_path),
                      text("property", "The member of that document.")
                          .between(1, 190)
                          .required()
                          .into(&FetchedValue::property)})
                  .required()
                  .into(&GitConnection::private_key),
              forbidden("inline", kNoInlineKey).never_null(), forbidden("create", kNoInlineKey).never_null()})
          .required(),
      list("decrypters", "The one Grafana service that may read the key.", nonempty())
          .between(1, 1)
          .required()
          .into(&GitConnection::decrypters),
      number("secureVersion", "Raise it after replacing the key, to have the provider send it.")
          .at_least(1)
          .required()
          .into(&GitConnection::secure_version),
      object("lifecycle", "What removing the request does in Grafana.",
             {choice("externalResources", "Delete needs a platform authorization, and by itself deletes nothing.",
                     {"Retain", "Delete"})
                  .otherwise("Retain")
                  .into(&GitConnection::external_resources)})
          .otherwise(Json::object()),
      forbidden("secure", kNoInlineKey).never_null(),
  };
}

ConnectionChildren connection_children(const std::string& name, const std::string& prefix) {
  const std::string credential = name + "-credential", secure_value = name + "-secure-value";
  return {.credential = {.logical_name = prefix + "credential",
                         .type = &types::kExternalSecret,
                         .name = credential,
                         .external_name = credential,
                         .secret = credential},
          .secure_value = {prefix + "secure-value", &types::kSecureValue, secure_value, secure_value},
          .maker = {prefix + "connection-template", &types::kExternalSecret, name + "-connection"},
          .connection = {
              .logical_name = prefix + "connection", .type = &types::kConnection, .name = name, .generated = true}};
}

void render_connection(const GitConnection& connection, const ConnectionChildren& children, const SecretStore& store,
                       const std::string& provider_config, const Gate& gate, Rendering& out) {
  const std::string& secret = children.credential.secret;
  out.want(children.credential, gate, [&] { return external_secret(store, secret, {connection.private_key}); });
  out.want(children.secure_value, gate, [&] {
    return managed(provider_config, {{"metadata", {{"uid", children.secure_value.name}}},
                                     {"spec",
                                      {{"description", kSecureValueDescription},
                                       {"decrypters", connection.decrypters},
                                       {"valueSecretRef", {{"name", secret}, {"key", kKey}}}}}});
  });

  // A Ready ExternalSecret stands in for reading the Secret, which stackvend never does.
  constexpr const char* kGate = "Git key fetched";
  const Gate has_key = gate && out.when_ready(kGate, {&children.credential}) &&
                       Gate::following(kGate, out.look(children.secure_value).present(),
                                       Blocker::on("", children.secure_value, " to be applied"));
  want_generated(
      children.maker, children.connection, has_key, out,
      {store, {connection.private_key}, provider_config, for_provider_template(connection, children.connection.name)});
}

namespace {

// Stores differ over leading and doubled slashes and over case, and an ARN puts colons before the path.
std::vector<std::string> segments(std::string path) {
  std::ranges::replace(path, ':', '/');
  std::vector<std::string> parts = split(lower_case(path), '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

// An ARN also ends in a hyphen and six characters.
bool reaches(const std::string& key, const std::string& path) {
  const auto alike = [&](const std::string& given, const std::string& kept) {
    return given == kept || (key.starts_with("arn:") && given.starts_with(kept + "-"));
  };
  const std::vector<std::string> given = segments(key), kept = segments(path);
  return kept.empty() || !std::ranges::search(given, kept, alike).empty();
}

}  // namespace

const Section<std::vector<std::string>>& git_key_prefix_section() {
  using namespace field;
  static const Section<std::vector<std::string>> section{
      {.field =
           list("gitCredentialKeyPrefixes",
                "If given, a Git credential's key must start with one of these. End each with a slash.", nonempty())}};
  return section;
}

void check_git_key(const std::string& key, const Policy& policy, Findings& findings, const std::string& field) {
  const auto refuse = [&](const std::string& fault, const std::string& remedy) {
    findings.error("CredentialKeyNotAllowed", field, in_quotes(key) + " " + fault, remedy);
  };
  const std::vector<std::string> parts = segments(key);
  if (std::ranges::find(parts, "..") != parts.end()) return refuse("has a step of ..", "Give the plain path.");
  std::vector<std::string> kept = consumer::consumer_output_paths(policy);
  kept.push_back(secret_prefix(policy, findings));
  const SecretStore store = secret_store(policy, findings);
  for (const std::string& path : kept)
    if (reaches(key, path) || lower_case(key).starts_with(lower_case(store.key_of(path)) + "--"))
      return refuse("lies under " + path + ", where the platform stores tokens", "Keep the App's key somewhere else.");
  const auto allowed = policy.value(git_key_prefix_section(), findings, field);
  if (allowed && std::ranges::none_of(*allowed, [&](const std::string& prefix) { return key.starts_with(prefix); }))
    refuse("is outside the policy's gitCredentialKeyPrefixes",
           allowed->empty() ? "Ask the platform team to allow a prefix." : "Start it with " + join(*allowed, " or "));
}

}  // namespace stackvend
