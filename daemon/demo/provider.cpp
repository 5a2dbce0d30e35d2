#include "daemon/demo/provider.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <algorithm>
#include <cstdint>
#include <format>
#include <string>

#include "render/base/text.hpp"
#include "render/kit/secrets.hpp"
#include "render/provider/types.hpp"

namespace stackvend::demo {
namespace {

using namespace std::chrono_literals;
using Instant = std::chrono::sys_seconds;

constexpr const char* external_name_key = "crossplane.io/external-name";

const OutsideType& row_for(const Json& live) {
  for (const OutsideType* row : outside_types())
    if (live["kind"] == row->kind && live["apiVersion"] == row->api_version()) return *row;
  throw std::invalid_argument("no row of the type table has " + text_at(live, "/kind"));
}

// What {name} stands for in a sample.
std::string value_of(const std::string& name, const Json& live, Instant now) {
  const std::int64_t id = simulated_id(text_at(live, "/metadata/uid"));
  if (name == "id" || name.starts_with("id+"))
    return std::to_string(id + (name == "id" ? 0 : std::stoi(name.substr(3))));
  if (name == "uid")
    return text_at(live, "/metadata/annotations/crossplane.io~1external-name", std::format("uid{}", id));
  const std::chrono::seconds lifetime(
      value_at(live, "/spec/forProvider/secondsToLive", 720 * 3600).get<std::int64_t>());
  if (name == "ownExpiry") return std::format("{:%F %T} +0000 UTC", now + lifetime);
  if (name == "expiry") return format_time(now + 720h);
  if (name == "goExpiry") return std::format("{:%F %T} +0000 UTC", now + 720h);
  // Grafana protects a stack unless it is told not to.
  const Json given = value_at(live, "/spec/forProvider/" + name, name == "deleteProtection" ? Json(true) : Json(""));
  if (given == "latest") return "1.0.0";
  return given.is_string() ? given.get<std::string>() : given.dump();
}

std::string fill(const std::string& sample, const Json& live, Instant now) {
  std::string filled;
  for (const std::string& part : split(sample, '{')) {
    const std::size_t end = part.find('}');
    filled += end == std::string::npos ? part : value_of(part.substr(0, end), live, now) + part.substr(end + 1);
  }
  return filled;
}

Json at_provider_of(const OutsideType& row, const Json& live, Instant now) {
  Json reported = Json::object();
  for (const auto& [name, sample] : row.traits.samples) {
    if (sample.starts_with("==")) {
      reported[name] = Json::parse(sample.substr(2));
      continue;
    }
    const std::string filled = fill(sample, live, now);
    if (filled == "=") continue;
    reported[name] = sample.starts_with('=') ? Json::parse(filled.substr(1)) : Json(filled);
    // A token is minted once.
    if (sample == "{expiry}" || sample.ends_with("Expiry}"))
      reported[name] = text_at(live, "/status/atProvider/" + name, filled);
  }
  return reported;
}

// Long enough to watch the gates open.
std::chrono::seconds time_to_create(const OutsideType& row) {
  if (&row == &types::kServiceAccount || &row == &types::kAccessPolicy) return 5s;
  return &row == &types::kStack ? 4s : 1s;
}

// Timestamps in one format compare as text.
bool has_existed_for(const Json& live, std::chrono::seconds age, Instant now) {
  return text_at(live, "/metadata/creationTimestamp") <= format_time(now - age);
}

Json condition(const Json& live, const char* type, bool holds, const char* reason) {
  return {{"type", type},
          {"status", holds ? "True" : "False"},
          {"reason", reason},
          {"lastTransitionTime", text_at(live, "/metadata/creationTimestamp")}};
}

void run_provider(const OutsideType& row, Json& live, Instant now) {
  const bool synced = &row != &types::kPlugin || text_at(live, "/spec/forProvider/slug") != kMissingPlugin;
  const bool created = synced && has_existed_for(live, time_to_create(row), now);
  Json conditions = Json::array({condition(live, "Ready", created, created ? "Available" : "Creating"),
                                 condition(live, "Synced", synced, synced ? "ReconcileSuccess" : "ReconcileError")});
  for (Json& each : conditions) each["observedGeneration"] = live["metadata"]["generation"];
  live["status"]["conditions"] = conditions;
  live["metadata"]["finalizers"] = Json::array({"finalizer.managedresource.crossplane.io"});
  if (!created) return;

  live["status"]["atProvider"] = at_provider_of(row, live, now);
  const std::string& form = row.traits.external_name.empty() ? row.traits.id : row.traits.external_name;
  live["metadata"]["annotations"].emplace(external_name_key, fill(form, live, now));
}

void run_external_secrets(bool pushes, Json& live, Instant now) {
  live["metadata"].erase("finalizers");
  if (pushes && text_at(live, "/spec/deletionPolicy") == "Delete")
    live["metadata"]["finalizers"] = Json::array({"pushsecret.externalsecrets.io/finalizer"});
  // Later than the tokens that they carry.
  if (!has_existed_for(live, pushes ? 7s : 8s, now)) return;

  live["status"] = {
      {"conditions", Json::array({condition(live, "Ready", true, pushes ? "Synced" : "SecretSynced")})},
      {"syncedResourceVersion", live["metadata"]["generation"].dump() + "-simulated"},
      // The hourly refresh, sped up.
      {"refreshTime", format_time(now - now.time_since_epoch() % 5s)},
  };
  if (pushes) live["status"]["syncedPushSecrets"]["SecretStore/simulated"] = Json::object();
}

// Of Go's template language, this knows only the one action that a Connection's template holds.
Json run_template(const std::string& literal) {
  constexpr std::string_view action = "{{ .privateKey | b64enc }}";
  return Json::parse(absl::StrReplaceAll(literal, {{action, absl::Base64Escape("simulated-git-key")}}));
}

}  // namespace

std::int64_t simulated_id(std::string_view uid) { return 100000 + fnv1a_32(uid) % 900000; }

std::optional<Json> generated_manifest(const Json& live) {
  Json manifest = value_at(live, "/spec/target/manifest");
  if (manifest.is_null() || text_at(live, "/status/conditions/0/status") != "True") return std::nullopt;
  Json& metadata = manifest["metadata"] = value_at(live, "/spec/target/template/metadata", Json::object());
  metadata["name"] = text_at(live, "/spec/target/name");
  metadata["namespace"] = text_at(live, "/metadata/namespace");
  metadata["ownerReferences"] = Json::array({{{"apiVersion", text_at(live, "/apiVersion")},
                                              {"kind", text_at(live, "/kind")},
                                              {"name", text_at(live, "/metadata/name")},
                                              {"uid", text_at(live, "/metadata/uid")},
                                              {"controller", true},
                                              {"blockOwnerDeletion", true}}});
  manifest["spec"] = run_template(text_at(live, "/spec/target/template/templateFrom/0/literal"));
  return manifest;
}

Json organization_config(const std::string& in_namespace, const std::string& name) {
  return {{"apiVersion", types::kProviderConfig.api_version()},
          {"kind", types::kProviderConfig.kind},
          {"metadata", {{"name", name}, {"namespace", in_namespace}}},
          {"spec", provider_config(in_namespace, name, "credentials")}};
}

Json apply_manifest(const Json& manifest, const Json& previous, Instant now) {
  Json live = manifest;
  Json& metadata = live["metadata"];
  metadata["uid"] = std::format("{}/{}/{}", text_at(manifest, "/kind"), text_at(manifest, "/metadata/namespace"),
                                text_at(manifest, "/metadata/name"));
  metadata["creationTimestamp"] = text_at(previous, "/metadata/creationTimestamp", format_time(now));
  const bool changed = value_at(previous, "/spec") != value_at(manifest, "/spec");
  metadata["generation"] = std::max(1, value_at(previous, "/metadata/generation", 0).get<int>() + (changed ? 1 : 0));
  for (const char* kept : {"/status", "/metadata/finalizers", "/metadata/annotations/crossplane.io~1external-name"})
    if (const Json value = value_at(previous, kept); !value.is_null()) live[Json::json_pointer(kept)] = value;
  return live;
}

Json run_controller(Json live, Instant now) {
  const OutsideType& row = row_for(live);
  if (row.traits.controller == Controller::ExternalSecrets)
    run_external_secrets(&row == &types::kPushSecret, live, now);
  if (row.traits.controller == Controller::Provider) run_provider(row, live, now);
  return live;
}

}  // namespace stackvend::demo
