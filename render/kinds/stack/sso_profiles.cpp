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
                    .checked(check_settings))
               .unique_by("name")}};
  return section;
}

}  // namespace stackvend
