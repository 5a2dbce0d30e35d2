#include "render/kinds/synthetic/spec.hpp"

#include "render/base/url.hpp"

namespace stackvend::synthetic {
namespace {

using namespace field;

std::optional<std::string> check_target(const Json& url) {
  return is_plain_url(url.get<std::string>())
             ? std::nullopt
             : std::optional<std::string>("must be a URL with a host name and no user information");
}

std::optional<std::string> check_name(const Json& name) {
  if (!name.get<std::string>().starts_with(kVerifierPrefix)) return std::nullopt;
  return "must not start with " + std::string(kVerifierPrefix);
}

std::optional<std::string> check_settings(const Json& check) {
  const std::string type = check.at("type");
  if (check.contains(type) && !check.contains(type == "http" ? "browser" : "http")) return std::nullopt;
  return "must have the block " + type + ", and not the other, as its type is " + type;
}

Field check() {
  return object(
             "", "Give the block that its type names.",
             {dns_label("name", "Its job name and identity: renaming deletes one check and creates another.")
                  .checked(check_name)
                  .required(),
              choice("type", "The kind of check.", {"http", "browser"}).required(),
              text("target", "The address to check. Keep credentials out of it.")
                  .between(8, 2048)
                  .matching("^https?://", "an http or https address")
                  .checked(check_target)
                  .sensitive()
                  .required(),
              integer("frequencySeconds", "The interval. One that the budget does not allow is refused, never raised.")
                  .between(1, 3600)
                  .required(),
              list("probeNames", "The probes that run it.", text().between(1, 190))
                  .between(1, 10)
                  .distinct()
                  .required(),
              object("http", "For the type http.",
                     {choice("method", "The request's method.", {"GET", "HEAD"}).required()}),
              object("browser", "For the type browser.",
                     {text("script", "A k6 browser script, copied as it is and not inspected.")
                          .between(1, 65536)
                          .sensitive()
                          .required()}),
              list("alerts", "Leave it out for none.",
                   object({text("name", "Such as ProbeFailedExecutionsTooHigh.").between(1, 128).required(),
                           number("threshold", "When it fires.").at_least(0).required(),
                           text("period", "Such as 15m.").at_most(32),
                           text("runbookURL", "Linked from the alert.").at_most(2048)}))
                  .between(1, 5)
                  .unique_by("name")})
      .checked(check_settings);
}

}  // namespace

Field monitoring_schema() {
  return object("spec",
                "Synthetic Monitoring on one stack, with all of its checks. metadata.name must be the stack's slug.",
                {stack_ref(),
                 list("checks", "The whole set. Taking one off the list deletes it in Grafana.", check())
                     .at_most(100)
                     .unique_by("name")
                     .otherwise(Json::array()),
                 forbidden("privateProbes", "Remove it: the provider cannot bound the lifetime of a probe's token.")});
}

std::vector<Check> decode_checks(const Json& validated) {
  std::vector<Check> checks;
  for (const Json& json : validated.at("checks")) {
    Check& next = checks.emplace_back(
        Check{json.at("name"), json.at("type") == "http" ? CheckType::Http : CheckType::Browser, json.at("target"),
              std::chrono::seconds(json.at("frequencySeconds").get<int>()), json.at("probeNames"),
              json.value("/http/method"_json_pointer, ""), json.value("/browser/script"_json_pointer, "")});
    for (const Json& alert : json.value("alerts", Json::array()))
      next.alerts.push_back(
          {alert.at("name"), alert.at("threshold"), alert.value("period", ""), alert.value("runbookURL", "")});
  }
  return checks;
}

}  // namespace stackvend::synthetic
