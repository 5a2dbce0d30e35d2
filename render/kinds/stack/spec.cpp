#include "render/kinds/stack/spec.hpp"

namespace stackvend {
namespace {

using namespace field;

// An object whose defaults apply when it is left out.
Field group(std::string name, std::string description, std::vector<Field> members) {
  return object(std::move(name), std::move(description), std::move(members)).otherwise(Json::object());
}

Field mode(std::string name, const std::string& what) {
  return choice(std::move(name),
                "enforced puts " + what + " back after an edit in Grafana; createOnly leaves edits alone.",
                {"enforced", "createOnly"})
      .otherwise("createOnly");
}

Field profile_from(const std::string& section) {
  return text("profile", "An entry of the policy's " + section + ".")
      .at_most(32)
      .matching("^[a-z0-9-]*$", "lower-case letters, digits and hyphens")
      .otherwise("");
}

Field plugins() {
  return list("plugins", "Plugins to install. Taking one off the list leaves it installed.",
              object({text("slug", "The plugin's ID in the catalog.")
                          .between(1, 128)
                          .matching("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$", "lower-case letters, digits and inner hyphens")
                          .required(),
                      text("version", "latest means the newest at the time of installing.")
                          .between(1, 64)
                          .matching("^[a-zA-Z0-9._+-]+$", "letters, digits and . _ + -")
                          .otherwise("latest")}))
      .at_most(30)
      .unique_by("slug")
      .otherwise(Json::array());
}

Field expiry() {
  return object("expiry", "Makes the stack a sandbox with a deadline. It can be neither added nor removed later.",
                {field::time("expiresAt", "The first deadline. To move it, add an extension.").required().immutable(),
                 list("extensions", "Append only: every earlier record must stay as it is.",
                      object({field::time("extendedTo", "The new deadline. The latest of all counts.").required(),
                              field::time("recordedAt", "When it was asked for, as declared.").required(),
                              text("reason", "Why more time is needed.").between(1, 1024).required(),
                              text("requestedBy", "Who asked, as declared.").between(1, 128).required()}))
                     .at_most(100)
                     .unique_by("recordedAt")
                     .otherwise(Json::array())});
}

Reconcile decode_mode(const Json& word) { return word == "enforced" ? Reconcile::Enforced : Reconcile::CreateOnly; }

SsoMode decode_sso_mode(const Json& word) {
  if (word == "enforced") return SsoMode::Enforced;
  if (word == "createOnly") return SsoMode::CreateOnly;
  return word == "observeOnly" ? SsoMode::ObserveOnly : SsoMode::Disabled;
}

Expiry decode_expiry(const Json& json) {
  const auto instant = [](const Json& text) { return parse_time(text.get<std::string>()).value(); };
  Expiry result{instant(json.at("expiresAt")), json.at("extensions")};
  for (const Json& extension : result.extensions)
    result.deadline = std::max(result.deadline, instant(extension.at("extendedTo")));
  return result;
}

}  // namespace

Field lifecycle_field() {
  return group("lifecycle", "What removing the request does in Grafana Cloud.",
               {choice("externalResources", "Delete needs a platform authorization, and by itself deletes nothing.",
                       {"Retain", "Delete"})
                    .otherwise("Retain")});
}

Field stack_schema() {
  return object(
      "spec", "A Grafana Cloud stack, with its credentials in the secret store and its baseline content.",
      {text("displayName", "The stack's name in Grafana Cloud.").between(1, 128).required(),
       slug("slug", "The stack's address, <slug>.grafana.net. It must equal metadata.name.").required().immutable(),
       region("region", "One of the organization's allowed regions.").required().immutable(),
       short_name("usage", "One of the usages that the policy and the organization allow.").required().immutable(),
       dns_label("organization", "An entry of the policy's organizations.").required().immutable(),
       short_name("profile", "Selects the policy's subnet profile and public-dashboard exemption.")
           .otherwise("standard")
           .immutable(),
       text("changeReference", "Published with the stack's credential, for your own records.")
           .at_most(128)
           .otherwise(""),
       text("configurationItemReference", "Published with the stack's credential, for your own records.")
           .at_most(128)
           .otherwise(""),
       lifecycle_field(),
       group("baselineDashboards", "Three folders and dashboards: billing, endpoints and a home page.",
             {flag("enabled", "Whether to create them.").otherwise(true)}),
       group("telemetryAccess", "A token that can send metrics, logs and traces.",
             {flag("enabled", "Whether to create it.").otherwise(true)}),
       group("products", "Products to switch on. false renders nothing, and so switches nothing off.",
             {flag("applicationObservability", "Application Observability.").otherwise(false),
              flag("kubernetesObservability", "Kubernetes Monitoring.").otherwise(false),
              flag("databaseObservability", "Database Observability.").otherwise(false)}),
       plugins(),
       group("reconciliation", "Who owns the baseline content once it exists.",
             {mode("dashboards", "the dashboards"), mode("homePreference", "the home dashboard")}),
       group("sso", "Single sign-on.",
             {choice("mode", "enforced puts settings back, createOnly sets them once, observeOnly writes nothing.",
                     {"enforced", "createOnly", "observeOnly", "disabled"})
                  .otherwise("disabled"),
              profile_from("ssoProfiles")}),
       group("monthlyReport", "Mails the billing dashboard every month. It needs the baseline dashboards.",
             {flag("enabled", "Whether to send it.").otherwise(false),
              list("recipients", "Mail addresses.", text().between(3, 254)).at_most(20).otherwise(Json::array()),
              text("replyTo", "A mail address for replies.").at_most(254).otherwise("")}),
       group("incidentIntegration", "Webhooks and contact points that reach the platform's incident relay.",
             {flag("enabled", "Whether to create them.").otherwise(false), profile_from("incidentProfiles"),
              mode("templateMode", "the webhook payloads")}),
       object("retention", "Collector fan-out to durable storage, decided at creation. It sets no retention period.",
              {short_name("class", "An entry of the policy's retentionProfiles.").required().immutable()}),
       expiry(),
       forbidden("scim",
                 "Remove it, and map groups with externalGroups in a GrafanaTeamAccess or groups in a "
                 "GrafanaCustomRoleBinding.")
           .never_null()});
}

StackSpec decode_stack(const Json& validated) {
  const auto at = [&](const char* key) -> const Json& { return validated.at(key); };
  StackSpec spec{.display_name = at("displayName"),
                 .slug = at("slug"),
                 .region = at("region"),
                 .usage = at("usage"),
                 .organization = at("organization"),
                 .profile = at("profile"),
                 .change_reference = at("changeReference"),
                 .configuration_item_reference = at("configurationItemReference"),
                 .wants_deletion = at("lifecycle").at("externalResources") == "Delete",
                 .baseline = at("baselineDashboards").at("enabled"),
                 .telemetry = at("telemetryAccess").at("enabled"),
                 .application_observability = at("products").at("applicationObservability"),
                 .kubernetes_observability = at("products").at("kubernetesObservability"),
                 .database_observability = at("products").at("databaseObservability"),
                 .dashboards = decode_mode(at("reconciliation").at("dashboards")),
                 .home_preference = decode_mode(at("reconciliation").at("homePreference")),
                 .sso_mode = decode_sso_mode(at("sso").at("mode")),
                 .sso_profile = at("sso").at("profile")};
  for (const Json& plugin : at("plugins")) spec.plugins.push_back({plugin.at("slug"), plugin.at("version")});
  if (const Json& report = at("monthlyReport"); report.at("enabled"))
    spec.report = MonthlyReport{report.at("recipients"), report.at("replyTo")};
  if (const Json& incident = at("incidentIntegration"); incident.at("enabled"))
    spec.incident = IncidentIntegration{incident.at("profile"), decode_mode(incident.at("templateMode"))};
  if (validated.contains("retention")) spec.retention_class = at("retention").at("class").get<std::string>();
  if (validated.contains("expiry")) spec.expiry = decode_expiry(at("expiry"));
  return spec;
}

}  // namespace stackvend
