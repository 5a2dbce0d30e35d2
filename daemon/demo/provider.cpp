#include "daemon/demo/provider.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace stackvend::demo {
namespace {

using namespace std::chrono_literals;
using Instant = std::chrono::sys_seconds;

constexpr const char* external_name_key = "crossplane.io/external-name";

std::string timestamp(Instant time) { return std::format("{:%FT%TZ}", time); }

Json field(const Json& object, const std::string& pointer, const Json& fallback = {}) {
  const Json::json_pointer path(pointer);
  return object.contains(path) ? object.at(path) : fallback;
}

std::string text(const Json& object, const std::string& pointer, const std::string& fallback = "") {
  const Json value = field(object, pointer);
  return value.is_string() ? value.get<std::string>() : fallback;
}

// Six digits that depend only on the name, so that a restarted simulation assigns the same IDs.
std::int64_t number_for(std::string_view name) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return 100000 + hash % 900000;
}

// What a row of the table gets to see.
struct Subject {
  const Json& live;
  Instant now;

  std::string wanted(const char* name) const { return text(live, std::string("/spec/forProvider/") + name); }
  std::int64_t number() const { return number_for(text(live, "/metadata/uid")); }
  std::string id() const { return std::to_string(number()); }
  std::string uid() const { return text(live, "/metadata/annotations/crossplane.io~1external-name", "uid" + id()); }
  // A token is minted once.
  std::string expiry(const char* name) const {
    return text(live, std::string("/status/atProvider/") + name, timestamp(now + 720h));
  }
};

Json stack(const Subject& it) {
  return {{"id", it.id()},
          {"slug", it.wanted("slug")},
          {"regionSlug", it.wanted("regionSlug")},
          {"url", std::format("https://{}.grafana.invalid", it.wanted("slug"))},
          {"deleteProtection", field(it.live, "/spec/forProvider/deleteProtection", true)},
          {"prometheusUrl", "https://prometheus.grafana.invalid"},
          {"prometheusRemoteEndpoint", "https://prometheus.grafana.invalid/api/prom"},
          {"prometheusUserId", it.number() + 1},
          {"logsUrl", "https://logs.grafana.invalid"},
          {"logsUserId", it.number() + 2}};
}

Json service_account(const Subject& it) { return {{"id", it.wanted("cloudStackRef/name") + ":" + it.id()}}; }
Json account_token(const Subject& it) { return {{"id", it.id()}, {"expiration", it.expiry("expiration")}}; }
Json access_policy(const Subject& it) { return {{"id", it.wanted("region") + ":" + it.id()}, {"policyId", it.id()}}; }
Json policy_token(const Subject& it) { return {{"id", it.id()}, {"expiresAt", it.expiry("expiresAt")}}; }
Json plugin(const Subject& it) {
  return {{"id", it.id()}, {"version", it.wanted("version") == "latest" ? "1.0.0" : it.wanted("version")}};
}
Json known_by_uid(const Subject& it) { return {{"id", "1:" + it.uid()}, {"uid", it.uid()}}; }
Json team(const Subject& it) { return {{"id", "1:" + it.id()}, {"teamId", it.number()}}; }
Json k6_installation(const Subject& it) { return {{"id", it.id()}, {"stackId", it.wanted("stackId")}}; }
// The real provider shows the token in clear too.
Json sm_installation(const Subject& it) {
  return {{"id", it.id()},
          {"stackId", it.wanted("stackId")},
          {"stackSmApiUrl", "https://sm.grafana.invalid"},
          {"smAccessToken", "simulated-sm-token"}};
}
Json sm_check(const Subject& it) { return {{"id", it.id()}, {"tenantId", 1}}; }
Json known_by_id(const Subject& it) { return {{"id", it.id()}}; }

struct ManagedKind {
  std::string_view group;  // before .grafana.m.crossplane.io
  std::string_view kind;
  std::chrono::seconds creation;
  Json (*at_provider)(const Subject&);
};

constexpr ManagedKind managed_kinds[] = {
    {"cloud", "Stack", 4s, stack},
    {"cloud", "StackServiceAccount", 5s, service_account},
    {"cloud", "StackServiceAccountRotatingToken", 1s, account_token},
    {"cloud", "AccessPolicy", 5s, access_policy},
    {"cloud", "AccessPolicyRotatingToken", 1s, policy_token},
    {"cloud", "PluginInstallation", 2s, plugin},
    {"oss", "Folder", 1s, known_by_uid},
    {"oss", "Dashboard", 2s, known_by_uid},
    {"oss", "DataSource", 1s, known_by_uid},
    {"oss", "Team", 1s, team},
    {"k6", "Installation", 2s, k6_installation},
    {"sm", "Installation", 2s, sm_installation},
    {"sm", "Check", 1s, sm_check},
};
constexpr ManagedKind other_kind{"", "", 1s, known_by_id};

const ManagedKind& row_for(const Json& live) {
  const std::string api_version = text(live, "/apiVersion");
  const std::string group = api_version.substr(0, api_version.find('.'));
  const std::string kind = text(live, "/kind");
  const auto* row =
      std::ranges::find_if(managed_kinds, [&](const ManagedKind& it) { return it.group == group && it.kind == kind; });
  return row != std::end(managed_kinds) ? *row : other_kind;
}

// Timestamps in one format compare as text.
bool has_existed_for(const Json& live, std::chrono::seconds age, Instant now) {
  return text(live, "/metadata/creationTimestamp") <= timestamp(now - age);
}

Json condition(const Json& live, const char* type, bool holds, const char* reason) {
  return {{"type", type},
          {"status", holds ? "True" : "False"},
          {"reason", reason},
          {"lastTransitionTime", text(live, "/metadata/creationTimestamp")}};
}

void run_provider(Json& live, Instant now) {
  const ManagedKind& row = row_for(live);
  const bool synced = row.kind != "PluginInstallation" || text(live, "/spec/forProvider/slug") != kMissingPlugin;
  const bool created = synced && has_existed_for(live, row.creation, now);
  Json conditions = Json::array({condition(live, "Ready", created, created ? "Available" : "Creating"),
                                 condition(live, "Synced", synced, synced ? "ReconcileSuccess" : "ReconcileError")});
  for (Json& each : conditions) each["observedGeneration"] = live["metadata"]["generation"];
  live["status"]["conditions"] = conditions;
  live["metadata"]["finalizers"] = Json::array({"finalizer.managedresource.crossplane.io"});
  if (!created) return;

  const Json at_provider = row.at_provider({live, now});
  live["status"]["atProvider"] = at_provider;
  live["metadata"]["annotations"].emplace(external_name_key, at_provider["id"]);
}

void run_external_secrets(Json& live, Instant now) {
  const bool pushes = live["kind"] == "PushSecret";
  live["metadata"].erase("finalizers");
  if (pushes && text(live, "/spec/deletionPolicy") == "Delete")
    live["metadata"]["finalizers"] = Json::array({"pushsecret.externalsecrets.io/finalizer"});
  // Later than the tokens that they carry.
  if (!has_existed_for(live, pushes ? 7s : 8s, now)) return;

  live["status"] = {
      {"conditions", Json::array({condition(live, "Ready", true, pushes ? "Synced" : "SecretSynced")})},
      {"syncedResourceVersion", live["metadata"]["generation"].dump() + "-simulated"},
      // The hourly refresh, sped up.
      {"refreshTime", timestamp(now - now.time_since_epoch() % 5s)},
  };
  if (pushes) live["status"]["syncedPushSecrets"]["SecretStore/simulated"] = Json::object();
}

// Of Go's template language, this knows only the one action that a Connection's template holds.
Json run_template(std::string literal) {
  constexpr std::string_view action = "{{ .privateKey | b64enc }}";
  if (const auto at = literal.find(action); at != std::string::npos) literal.replace(at, action.size(), "c2ltdWxhdGVk");
  return Json::parse(literal);
}

}  // namespace

std::optional<Json> generated_manifest(const Json& live) {
  Json manifest = field(live, "/spec/target/manifest");
  if (manifest.is_null() || text(live, "/status/conditions/0/status") != "True") return std::nullopt;
  Json& metadata = manifest["metadata"] = field(live, "/spec/target/template/metadata", Json::object());
  metadata["name"] = text(live, "/spec/target/name");
  metadata["namespace"] = text(live, "/metadata/namespace");
  metadata["ownerReferences"] = Json::array({{{"apiVersion", text(live, "/apiVersion")},
                                              {"kind", text(live, "/kind")},
                                              {"name", text(live, "/metadata/name")},
                                              {"uid", text(live, "/metadata/uid")},
                                              {"controller", true}}});
  manifest["spec"] = run_template(text(live, "/spec/target/template/templateFrom/0/literal"));
  return manifest;
}

Json apply_manifest(const Json& manifest, const Json& previous, Instant now) {
  Json live = manifest;
  Json& metadata = live["metadata"];
  metadata["uid"] = std::format("{}/{}/{}", text(manifest, "/kind"), text(manifest, "/metadata/namespace"),
                                text(manifest, "/metadata/name"));
  metadata["creationTimestamp"] = text(previous, "/metadata/creationTimestamp", timestamp(now));
  const bool changed = field(previous, "/spec") != field(manifest, "/spec");
  metadata["generation"] = std::max(1, field(previous, "/metadata/generation", 0).get<int>() + (changed ? 1 : 0));
  for (const char* kept : {"/status", "/metadata/finalizers", "/metadata/annotations/crossplane.io~1external-name"})
    if (const Json value = field(previous, kept); !value.is_null()) live[Json::json_pointer(kept)] = value;
  return live;
}

Json run_controller(Json live, Instant now) {
  if (text(live, "/apiVersion").starts_with("external-secrets.io/"))
    run_external_secrets(live, now);
  else if (live["kind"] != "ProviderConfig")  // which reports no condition
    run_provider(live, now);
  return live;
}

}  // namespace stackvend::demo
