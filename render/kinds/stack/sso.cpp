#include "render/base/text.hpp"
#include "render/base/vectors.hpp"
#include "render/kinds/stack/stack.hpp"
#include "render/provider/managed.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

// Grafana has settings for every identity provider. So an object with an external name counts as existing, and its
// initProvider is never written. It has one only if its settings are not to be written once.
bool has_external_name(const Stack& stack, const Child& child, Rendering& out) {
  constexpr const char *kNamed = "ssoNamed", *kUnwritten = "ssoUnwritten";
  const std::string& provider = stack.sso->provider_name;
  const bool create_only = stack.sso_mode == SsoMode::CreateOnly;
  // An earlier release always gave one. Writing now could overwrite what people have set up since.
  const bool unwritten =
      create_only && ((out.published(child) && !out.recall(kNamed)) || out.recall(kUnwritten) == provider);
  if (unwritten) {
    out.remember(kUnwritten, provider);
    out.findings().warn("SsoNotWritten", "spec.sso.mode",
                        "an earlier release never wrote these settings to Grafana in this mode",
                        "To write them, set the mode to enforced, wait for Ready, and set it back.");
  }
  const bool named = !create_only || unwritten || out.recall(kNamed) == provider;
  out.remember(kNamed, named && !child.observe_only ? provider : "");
  return named;
}

void warn_of_providers_left_on(const std::string& written, const std::string& in_use, Rendering& out) {
  constexpr const char* kKey = "ssoProviders";
  std::vector<std::string> all = split(out.recall(kKey).value_or(""), ',');
  all.push_back(written);
  std::erase(all, "");
  sort_unique(all);
  if (!all.empty()) out.remember(kKey, join(all, ","));
  std::erase(all, in_use);
  if (!all.empty())
    out.findings().warn("SsoLeftOn", "spec.sso",
                        "signing in with " + join(all, " and ") + " was set up before, and stays on",
                        "Switch it off in Grafana, under Administration, Authentication.");
}

}  // namespace

void render_sso(const Stack& stack, const Gate& serving, Rendering& out) {
  if (!stack.sso) return warn_of_providers_left_on("", "", out);
  const SsoProfile& profile = *stack.sso;
  Child child{.logical_name = "sso",
              .type = &types::kSsoSettings,
              .name = stack.slug + "-sso",
              .observe_only = stack.sso_mode == SsoMode::ObserveOnly};
  if (has_external_name(stack, child, out)) child.external_name = profile.provider_name;
  bool writes = false;
  out.want(child, serving, [&] {
    Json provider = {{"providerName", profile.provider_name}};
    if (child.observe_only) return managed(stack.slug, std::move(provider), Management::Observe);
    writes = true;
    return managed_by_mode(stack.slug, std::move(provider),
                           stack.sso_mode == SsoMode::Enforced ? Reconcile::Enforced : Reconcile::CreateOnly,
                           {{profile.settings_key(), one(*profile.settings())}}, Management::Share);
  });
  warn_of_providers_left_on(writes ? profile.provider_name : "", profile.provider_name, out);
}

}  // namespace stackvend
