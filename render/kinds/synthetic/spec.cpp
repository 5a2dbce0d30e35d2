#include "render/kinds/synthetic/spec.hpp"

#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "render/kit/stack.hpp"

namespace stackvend::synthetic {
namespace {

using namespace field;

Complaint check_target(const std::string& url) {
  return is_plain_url(url) ? std::nullopt
                           : std::optional<std::string>("must be a URL with a host name and no user information");
}

Complaint check_name(const std::string& name) {
  if (!name.starts_with(kVerifierPrefix)) return std::nullopt;
  return "must not start with " + std::string(kVerifierPrefix);
}

Complaint check_settings(const Check& check) {
  const bool http = check.type == CheckType::Http;
  if (check.method.has_value() == http && check.script.has_value() != http) return std::nullopt;
  const std::string type = http ? "http" : "browser";
  return "must have the block " + type + ", and not the other, as its type is " + type;
}

Complaint check_interval(const Check& check) {
  if (check.type != CheckType::Browser || check.frequency >= std::chrono::minutes(1)) return std::nullopt;
  return "must have a frequencySeconds of at least 60, as it is a browser check";
}

Complaint check_alert_name(const std::string& name) {
  static const std::vector<std::string> known = {"ProbeFailedExecutionsTooHigh", "TLSTargetCertificateCloseToExpiring",
                                                 "HTTPRequestDurationTooHighAvg", "PingRequestDurationTooHighAvg",
                                                 "DNSRequestDurationTooHighAvg"};
  return std::ranges::count(known, name) > 0 ? std::nullopt : Complaint("must be one of " + join(known, ", "));
}

Field check() {
  return object(
             "", "Give the block that its type names.",
             {dns_label("name", "Its job name and identity: renaming deletes one check and creates another.")
                  .checked(check_name)
                  .required()
                  .into(&Check::name),
              choice("type", "The kind of check.", {"http", "browser"}).required().into(&Check::type),
              text("target", "The address to check. Keep credentials out of it.")
                  .between(8, 2048)
                  .matching("^https?://", "an http or https address")
                  .checked(check_target)
                  .sensitive()
                  .required()
                  .into(&Check::target),
              integer("frequencySeconds", "The interval. One that the budget does not allow is refused, never raised.")
                  .between(1, 3600)
                  .required()
                  .into(&Check::frequency),
              list("probeNames", "The probes that run it.", text().between(1, 190))
                  .between(1, 10)
                  .distinct()
                  .required()
                  .into(&Check::probes),
              object("http", "For the type http.",
                     {choice("method", "The request's method.", {"GET", "HEAD"}).required().into(&Check::method)}),
              object("browser", "For the type browser.",
                     {text("script", "A k6 browser script, copied as it is and not inspected.")
                          .between(1, 65536)
                          .sensitive()
                          .required()
                          .into(&Check::script)}),
              list("alerts", "Leave it out for none.",
                   object({text("name", "Such as ProbeFailedExecutionsTooHigh.")
                               .between(1, 128)
                               .demanded(check_alert_name)
                               .required()
                               .into(&Alert::name),
                           number("threshold", "When it fires.").at_least(0).required().into(&Alert::threshold),
                           text("period", "One of 5m, 10m, 15m, 20m, 30m and 1h.")
                               .at_most(32)
                               .demanded_form("^(5m|10m|15m|20m|30m|1h|)$", "5m, 10m, 15m, 20m, 30m or 1h")
                               .into(&Alert::period),
                           text("runbookURL", "Linked from the alert.").at_most(2048).into(&Alert::runbook_url)}))
                  .between(1, 5)
                  .unique_by("name")
                  .into(&Check::alerts)})
      .checked(check_settings)
      .demanded(check_interval);
}

}  // namespace

Field monitoring_schema() {
  return object("spec",
                "Synthetic Monitoring on one stack, with all of its checks. metadata.name must be the stack's slug.",
                {stack_ref(),
                 list("checks", "The whole set. Taking one off the list deletes it in Grafana.", check())
                     .at_most(100)
                     .unique_by("name")
                     .otherwise(Json::array())
                     .into(&MonitoringSpec::checks),
                 forbidden("privateProbes", "Remove it: the provider cannot bound the lifetime of a probe's token.")});
}

}  // namespace stackvend::synthetic
