#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "render/base/json.hpp"

// A stand-in for the API server, provider-grafana and External Secrets, one object at a time. It is a model of
// their status fields and calls nothing: the same arguments give the same object.
namespace stackvend::demo {

// The one thing that fails: a PluginInstallation with this slug reports Synced=False.
inline constexpr std::string_view kMissingPlugin = "no-such-panel";

// The live object after `manifest` is applied over `previous`, which is null for a new one. Its generation rises
// when its spec changes; its status, finalizers and external name stay.
Json apply_manifest(const Json& manifest, const Json& previous, std::chrono::sys_seconds now);

// The live object after its controller has looked at it. It turns Ready some seconds after its creation.
Json run_controller(Json live, std::chrono::sys_seconds now);

// The manifest that a live ExternalSecret with `target.manifest` applies once it is Ready, with a stand-in for the key.
// The ExternalSecret owns the object, which the caller must collect when its owner goes.
std::optional<Json> generated_manifest(const Json& live);

// Six digits that depend only on the object's UID, so that a restarted simulation assigns the same IDs.
std::int64_t simulated_id(std::string_view uid);

// The prerequisite that a platform team installs for each organization.
Json organization_config(const std::string& in_namespace, const std::string& name);

}  // namespace stackvend::demo
