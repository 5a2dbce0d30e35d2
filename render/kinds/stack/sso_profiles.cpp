#include "render/base/text.hpp"
#include "render/kinds/stack/stack.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

using namespace field;

// The provider's own settings, which are passed on unchanged.
std::vector<Field> settings(std::string_view flags, std::string_view texts, std::vector<Field> others) {
  constexpr const char* kPassedOn = "Passed to Grafana unchanged.";
  for (std::string& name : split(flags, ' ')) others.push_back(flag(std::move(name), kPassedOn));
  for (std::string& name : split(texts, ' ')) others.push_back(text(std::move(name), kPassedOn));
  return others;
}

Field literal_secret(std::string name, const std::string& instead) {
  return forbidden(std::move(name), "A credential here would reach Git and the output branch. " + instead);
}

Field oauth_settings() {
  return object(
             "oauth2Settings", "For every provider but saml.",
             settings(
                 "allowAssignGrafanaAdmin allowSignUp autoLogin defineAllowedGroups defineAllowedTeamsIds emptyScopes "
                 "enabled roleAttributeStrict skipOrgRoleSync tlsSkipVerifyInsecure usePkce useRefreshToken",
                 "allowedDomains allowedGroups allowedOrganizations apiUrl authStyle authUrl clientId "
                 "emailAttributeName "
                 "emailAttributePath groupsAttributePath idTokenAttributeName loginAttributePath loginPrompt name "
                 "nameAttributePath orgAttributePath orgMapping roleAttributePath scopes signoutRedirectUrl teamIds "
                 "teamIdsAttributePath teamsUrl tlsClientCa tlsClientCert tokenUrl",
                 {secret_ref("clientSecretSecretRef", "The client secret.").required().into(&SsoProfile::client_secret),
                  map("custom", "Further settings, as strings.", text()),
                  literal_secret("clientSecret", "Use clientSecretSecretRef."),
                  literal_secret("tlsClientKey", "Remove it.")}))
      .into(&SsoProfile::oauth);
}

Field saml_settings() {
  return object(
             "samlSettings", "For the provider saml.",
             settings(
                 "allowIdpInitiated allowSignUp autoLogin enabled forceUseGraphApi singleLogout skipOrgRoleSync",
                 "allowedOrganizations assertionAttributeEmail assertionAttributeExternalUid assertionAttributeGroups "
                 "assertionAttributeLogin assertionAttributeName assertionAttributeOrg assertionAttributeRole clientId "
                 "entityId idpMetadata idpMetadataUrl maxIssueDelay metadataValidDuration name nameIdFormat orgMapping "
                 "relayState roleValuesAdmin roleValuesEditor roleValuesGrafanaAdmin roleValuesNone roleValuesViewer "
                 "signatureAlgorithm tokenUrl",
                 {secret_ref("certificateSecretRef", "The signing certificate.").into(&SsoProfile::certificate),
                  secret_ref("privateKeySecretRef", "The signing key.").into(&SsoProfile::private_key),
                  literal_secret("privateKey", "Use privateKeySecretRef.")}))
      .into(&SsoProfile::saml);
}

// Tells which of the settings are given.
class Given {
 public:
  explicit Given(const Json& settings) : settings_(settings) {}
  std::string text(const char* name) const { return settings_.value(name, ""); }
  // NOLINTNEXTLINE(readability-container-size-empty): to JSON, no string is empty()
  bool operator()(const char* name) const { return settings_.contains(name) && settings_.at(name) != ""; }

 private:
  const Json& settings_;
};

Complaint check_saml(const Given& given) {
  if (given("idpMetadata") == given("idpMetadataUrl")) return "must give either idpMetadata or idpMetadataUrl";
  if (given("certificateSecretRef") != given("privateKeySecretRef"))
    return "must give both certificateSecretRef and privateKeySecretRef, or neither";
  // They go with a client secret, which a profile cannot give.
  if (given("clientId") || given("tokenUrl")) return "must not give clientId or tokenUrl for saml";
  return std::nullopt;
}

Complaint check_oauth(const std::string& provider, const Given& given) {
  const bool generic = provider == "generic_oauth" || provider == "okta";
  for (const auto& [url, needed] : {std::pair("authUrl", generic || provider == "azuread"),
                                    {"tokenUrl", generic || provider == "azuread"},
                                    {"apiUrl", generic}}) {
    if (given(url) != needed) return std::string(needed ? "must give " : "must not give ") + url + " for " + provider;
    if (needed && !matches(given.text(url), "^https?://[^/]"))
      return std::string("must give an http or https address as ") + url;
  }
  if (given("orgAttributePath") != (generic && given("orgMapping")))
    return generic ? "must give both orgAttributePath and orgMapping, or neither"
                   : "must not give orgAttributePath for " + provider;
  if (!matches(given.text("loginPrompt"), "^(login|consent|select_account|)$"))
    return "must give login, consent or select_account as loginPrompt";
  return given("clientId") ? std::nullopt : Complaint("must give clientId");
}

Complaint check_for_provider(const SsoProfile& profile) {
  if (!profile.settings()) return std::nullopt;
  const Given given(*profile.settings());
  return profile.is_saml() ? check_saml(given) : check_oauth(profile.provider_name, given);
}

Complaint check_settings(const SsoProfile& profile) {
  const std::string wanted = profile.settings_key();
  if (profile.is_saml() ? profile.oauth : profile.saml) return "may hold only " + wanted + " with this providerName";
  if (profile.settings() && profile.settings()->empty()) return "must have at least one setting under " + wanted;
  return std::nullopt;
}

}  // namespace

const Section<SsoProfile>& sso_section() {
  static const Section<SsoProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("ssoProfiles", "Identity providers that a stack may sign in with.",
                object("",
                       "Give the settings that belong to the provider; a profile without any serves observeOnly alone.",
                       {nonempty("name", "What a request gives as spec.sso.profile.").required(),
                        choice("providerName", "Grafana's name for the provider.",
                               {"github", "gitlab", "google", "azuread", "okta", "generic_oauth", "saml"})
                            .required()
                            .into(&SsoProfile::provider_name),
                        oauth_settings(), saml_settings()})
                    .checked(check_settings)
                    .demanded(check_for_provider))
               .unique_by("name")}};
  return section;
}

}  // namespace stackvend
