#include "daemon/doctor/needs.hpp"

#include <mutex>

#include "daemon/support/clock.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/pass.hpp"
#include "render/input/source/source.hpp"
#include "render/ledger/ledger.hpp"
#include "render/provider/types.hpp"

namespace stackvend::doctor {

Needs needs_of(const Tree& source, const RenderSettings& settings, const std::stop_token& stop) {
  Needs needs;
  std::mutex mutex;
  std::set<std::pair<std::string, std::string>> rendered_configs;
  const auto note_child = [&](const Json& manifest) {
    const std::string space = manifest.at("metadata").at("namespace");
    const std::string config = manifest.value("/spec/providerConfigRef/name"_json_pointer, "");
    const std::scoped_lock lock(mutex);
    needs.namespaces.insert(space);
    if (!config.empty()) needs.provider_configs.emplace(space, config);
    if (manifest.at("kind") == types::kProviderConfig.kind)
      rendered_configs.emplace(space, manifest.at("metadata").at("name"));
    return std::string();
  };
  const auto note_statuses = [&](const Changes& /*changes*/, const std::vector<RequestStatus>& statuses,
                                 const Ledger& /*before*/) {
    const std::scoped_lock lock(mutex);
    for (const RequestStatus& status : statuses)
      if (status.details.ladder) needs.content_urls.insert(status.details.ladder->url);
    return Receipt();
  };
  const AssumedObservation all_ready;
  const PassResult result = run_pass({.source = source,
                                      .settings = settings,
                                      .observed = all_ready,
                                      .now = wall_clock(),
                                      .print_child = note_child,
                                      .set_aside = note_statuses,
                                      .stop = stop});
  note_statuses({}, result.requests, {});
  std::erase_if(needs.provider_configs, [&](const auto& each) { return rendered_configs.contains(each); });
  needs.types = result.types_in_use;
  if (needs.types.empty()) {
    needs.types = {types::kStack,       types::kServiceAccount, types::kAccountToken,   types::kAccessPolicy,
                   types::kPolicyToken, types::kPushSecret,     types::kExternalSecret, types::kProviderConfig};
    needs.namespaces = settings.namespaces.empty() ? std::set{settings.default_namespace} : settings.namespaces;
  }
  const Policy policy(read_platform(source), settings.api_group, policy_sections());
  needs.policy_usable = policy.usable();
  const Document none;
  if (Findings unheard(none); policy.usable()) needs.store = secret_store(policy, unheard);
  return needs;
}

}  // namespace stackvend::doctor
