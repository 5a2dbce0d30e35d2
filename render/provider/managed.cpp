#include "render/provider/managed.hpp"

namespace stackvend {

Json management_policies(Management management, bool has_init_provider) {
  if (management == Management::Observe) return one("Observe");
  if (management == Management::All) return one("*");
  if (management == Management::Once) return Json::array({"Create", "Observe"});
  Json policies = {"Create", "Observe", "Update"};
  if (management == Management::Own) policies.push_back("Delete");
  // Late initialization copies what Grafana has into forProvider, and so enforces what is not ours to enforce.
  if (!has_init_provider && management != Management::Share) policies.push_back("LateInitialize");
  return policies;
}

Json managed(const std::string& provider_config, Json for_provider, Management management, Json init_provider) {
  Json spec;
  spec["managementPolicies"] = management_policies(management, !init_provider.is_null());
  spec["providerConfigRef"] = {{"kind", "ProviderConfig"}, {"name", provider_config}};
  spec["forProvider"] = for_provider.is_null() ? Json::object() : std::move(for_provider);
  if (!init_provider.is_null()) spec["initProvider"] = std::move(init_provider);
  return spec;
}

Json managed_by_mode(const std::string& provider_config, Json for_provider, Reconcile mode, Json by_mode,
                     Management enforced) {
  if (mode == Reconcile::CreateOnly)
    return managed(provider_config, std::move(for_provider), Management::Keep, std::move(by_mode));
  for_provider.update(by_mode);
  return managed(provider_config, std::move(for_provider), enforced);
}

Json without_empties(Json fields) {
  if (!fields.is_structured()) return fields;
  for (Json& inner : fields) inner = without_empties(std::move(inner));
  if (fields.is_object())
    std::erase_if(fields.get_ref<Json::object_t&>(), [](const auto& member) { return member.second.empty(); });
  return fields;
}

Json writing_to(const std::string& secret, Json spec) {
  spec["writeConnectionSecretToRef"]["name"] = secret;
  return spec;
}

std::string token_lifetime_in(const Json& manifest) {
  const Json fields = manifest.value("/spec/forProvider"_json_pointer, Json::object());
  return fields.value("expireAfter", fields.value("secondsToLive", Json()).dump() + "s");
}

}  // namespace stackvend
