#pragma once

#include <string>

#include "render/base/json.hpp"

// The `spec` of the provider's managed resources.
namespace stackvend {

enum class Management {
  Keep,     // create and update, never delete
  Share,    // the same, where the fields that we leave out are other people's
  Once,     // create, for what the provider cannot update at all
  Observe,  // read only
  All,      // delete too: "*"
  Own,      // delete too, with each action spelt out
};

// Whether the platform keeps putting a value back, or only sets it once.
enum class Reconcile { Enforced, CreateOnly };

Json management_policies(Management management, bool has_init_provider = false);

// As JSON text, for a resource that an ExternalSecret makes. That writes the whole spec again at each refresh, and
// would undo late initialization for ever.
inline std::string generated_policies(bool permits_delete) {
  return permits_delete ? R"(["*"])" : R"(["Create","Observe","Update"])";
}

// `init_provider` is left out when null.
Json managed(const std::string& provider_config, Json for_provider, Management management = Management::Keep,
             Json init_provider = nullptr);

// As `managed`, with the members of `by_mode` under forProvider or initProvider.
Json managed_by_mode(const std::string& provider_config, Json for_provider, Reconcile mode, Json by_mode,
                     Management enforced = Management::Keep);

// Of a lookup. Its controller takes no other policy than "*", under which it still only reads.
inline Json looked_up(const std::string& provider_config, Json for_provider = nullptr) {
  return managed(provider_config, std::move(for_provider), Management::All);
}

// The provider drops an empty list or map when it writes an object back, which Argo CD would see as drift for ever.
Json without_empties(Json fields);

// `spec` with the Secret that the provider writes its connection details to.
Json writing_to(const std::string& secret, Json spec);

// The provider wants many a single block as a list of one.
inline Json one(Json element) { return Json::array({std::move(element)}); }

// As a duration, from the manifest of either type of token.
std::string token_lifetime_in(const Json& manifest);

}  // namespace stackvend
