#include "render/kinds/stack/stack.hpp"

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
                          .required()
                          .into(&Plugin::slug),
                      text("version", "latest means the newest at the time of installing.")
                          .between(1, 64)
                          .matching("^[a-zA-Z0-9._+-]+$", "letters, digits and . _ + -")
                          .otherwise("latest")
                          .into(&Plugin::version)}))
      .at_most(30)
      .unique_by("slug")
      .otherwise(Json::array())
      .into(&StackSpec::plugins);
}

Field expiry() {
  return object("expiry", "Makes the stack a sandbox with a deadline. It can be neither added nor removed later.",
                {field::time("expiresAt", "The first deadline. To move it, add an extension.")
                     .required()
                     .immutable()
                     .into(&Expiry::expires_at),
                 list("extensions", "Append only: every earlier record must stay as it is.",
                      object({field::time("extendedTo", "The new deadline. The latest of all counts.")
                                  .required()
                                  .into(&Extension::deadline)
                                  .passed_on_in(&Extension::as_written),
                              field::time("recordedAt", "When it was asked for, as declared.")
                                  .required()
                                  .into(&Extension::recorded_at)
                                  .passed_on_in(&Extension::as_written),
                              text("reason", "Why more time is needed.")
                                  .between(1, 1024)
                                  .required()
                                  .passed_on_in(&Extension::as_written),
                              text("requestedBy", "Who asked, as declared.")
                                  .between(1, 128)
                                  .required()
                                  .passed_on_in(&Extension::as_written)}))
                     .at_most(100)
                     .unique_by("recordedAt")
                     .otherwise(Json::array())
                     .into(&Expiry::extensions)})
      .into(&StackSpec::expiry);
}

Field lifecycle_field() {
  return group("lifecycle", "What removing the request does in Grafana Cloud.",
               {choice("externalResources", "Delete needs a platform authorization, and by itself deletes nothing.",
                       {"Retain", "Delete"})
                    .otherwise("Retain")
                    .into(&StackSpec::external_resources)});
}

}  // namespace

Field stack_schema() {
  return object(
      "spec", "A Grafana Cloud stack, with its credentials in the secret store and its baseline content.",
      {text("displayName", "The stack's name in Grafana Cloud.")
           .between(1, 128)
           .required()
           .into(&StackSpec::display_name),
       slug("slug", "The stack's address, <slug>.grafana.net. It must equal metadata.name.")
           .demanded_form("^[a-z][a-z0-9]{1,28}$", "up to 29 letters and digits, starting with a letter")
           .required()
           .immutable()
           .into(&StackSpec::slug),
       region("region", "One of the organization's allowed regions.").required().immutable().into(&StackSpec::region),
       short_name("usage", "One of the usages that the policy and the organization allow.")
           .required()
           .immutable()
           .into(&StackSpec::usage),
       dns_label("organization", "An entry of the policy's organizations.")
           .required()
           .immutable()
           .into(&StackSpec::organization),
       short_name("profile", "Selects the policy's subnet profile and public-dashboard exemption.")
           .otherwise("standard")
           .immutable()
           .into(&StackSpec::profile),
       text("changeReference", "Published with the stack's credential, for your own records.")
           .at_most(128)
           .otherwise("")
           .into(&StackSpec::change_reference),
       text("configurationItemReference", "Published with the stack's credential, for your own records.")
           .at_most(128)
           .otherwise("")
           .into(&StackSpec::configuration_item_reference),
       lifecycle_field(),
       group("baselineDashboards", "Three folders and dashboards: billing, endpoints and a home page.",
             {flag("enabled", "Whether to create them.").otherwise(true).into(&StackSpec::baseline)}),
       group("telemetryAccess", "A token that can send metrics, logs and traces.",
             {flag("enabled", "Whether to create it.").otherwise(true).into(&StackSpec::telemetry)}),
       group("products", "Products to switch on. false renders nothing, and so switches nothing off.",
             {flag("applicationObservability", "Application Observability.")
                  .otherwise(false)
                  .into(&StackSpec::application_observability),
              flag("kubernetesObservability", "Kubernetes Monitoring.")
                  .otherwise(false)
                  .into(&StackSpec::kubernetes_observability),
              flag("databaseObservability", "Database Observability.")
                  .otherwise(false)
                  .into(&StackSpec::database_observability)}),
       plugins(),
       group("reconciliation", "Who owns the baseline content once it exists.",
             {mode("dashboards", "the dashboards").into(&StackSpec::dashboards),
              mode("homePreference", "the home dashboard").into(&StackSpec::home_preference)}),
       group("sso", "Single sign-on.",
             {choice("mode", "enforced puts settings back, createOnly sets them once, observeOnly writes nothing.",
                     {"enforced", "createOnly", "observeOnly", "disabled"})
                  .otherwise("disabled")
                  .into(&StackSpec::sso_mode),
              profile_from("ssoProfiles").into(&StackSpec::sso_profile)}),
       group("monthlyReport", "Mails the billing dashboard every month. It needs the baseline dashboards.",
             {flag("enabled", "Whether to send it.").otherwise(false).into(&MonthlyReport::enabled),
              list("recipients", "Mail addresses.",
                   text().between(3, 254).addressed().demanded_form(R"(^.+@.+\..+$)", "a mail address"))
                  .at_most(20)
                  .otherwise(Json::array())
                  .into(&MonthlyReport::recipients),
              text("replyTo", "A mail address for replies.")
                  .at_most(254)
                  .addressed()
                  .demanded_form(R"(^(.+@.+\..+)?$)", "a mail address")
                  .otherwise("")
                  .into(&MonthlyReport::reply_to)})
           .into(&StackSpec::report),
       group("incidentIntegration", "Webhooks and contact points that reach the platform's incident relay.",
             {flag("enabled", "Whether to create them.").otherwise(false).into(&IncidentIntegration::enabled),
              profile_from("incidentProfiles").into(&IncidentIntegration::profile),
              mode("templateMode", "the webhook payloads").into(&IncidentIntegration::template_mode)})
           .into(&StackSpec::incident),
       object("retention", "Collector fan-out to durable storage, decided at creation. It sets no retention period.",
              {short_name("class", "An entry of the policy's retentionProfiles.")
                   .required()
                   .immutable()
                   .into(&StackSpec::retention_class)}),
       expiry(),
       forbidden("scim",
                 "Remove it, and map groups with externalGroups in a GrafanaTeamAccess or groups in a "
                 "GrafanaCustomRoleBinding.")
           .never_null()});
}

}  // namespace stackvend
