#include "render/base/text.hpp"
#include "render/kinds/synthetic/spec.hpp"
#include "render/kit/handover.hpp"
#include "render/kit/product.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

using namespace synthetic;
using std::chrono::milliseconds;

constexpr std::int64_t kLargestExactId = (std::int64_t{1} << 53) - 1;

Child workload(std::string logical_name, const ResourceType& type, std::string name,
               std::optional<std::string> external_name = std::nullopt) {
  return {std::move(logical_name), &type, std::move(name), std::move(external_name), Wave::Workload, Deletion::Always};
}

Json check_for_provider(const Check& check, bool enabled) {
  const milliseconds frequency = check.frequency;
  Json json = {{"enabled", enabled},
               {"frequency", frequency.count()},
               {"job", check.name},
               {"target", check.target},
               {"probeNames", check.probes}};
  if (check.type == CheckType::Http) {
    json["settings"] = one({{"http", one({{"method", *check.method}})}});
  } else {
    json["settings"] = one({{"browser", one({{"script", *check.script}})}});
    // The provider's default of three seconds is too short for a browser.
    json["timeout"] = std::min(frequency, milliseconds(60'000)).count();
  }
  return json;
}

Json alerts_for_provider(const Check& check, std::int64_t check_id) {
  Json json = {{"checkId", check_id}};
  for (const Alert& alert : check.alerts) {
    Json& element = json["alerts"].emplace_back(Json{{"name", alert.name}, {"threshold", alert.threshold}});
    if (!alert.period.empty()) element["period"] = alert.period;
    if (!alert.runbook_url.empty()) element["runbookUrl"] = alert.runbook_url;
  }
  return json;
}

// Stands for the product's token, which only a new create replaces, without being derived from it.
std::optional<std::string> stamp_of(const Lookup& installation, const Gate& installed, Rendering& out) {
  // Failing retries would otherwise cause a commit each.
  const bool steady = installation.ready() && (installation.object->async.status == Truth::Missing ||
                                               installation.object->async.status == Truth::True);
  const bool renew = installed.open() && (steady || !out.recall("verifierStamp"));
  return out.known("verifierStamp",
                   renew ? std::optional(sha256_hex(installation.object->uid + "\n" +
                                                    installation.fact(Fact::CreateSucceeded).value_or(""))
                                             .substr(0, 12))
                         : std::nullopt);
}

// Every gate here holds: through an interruption, each child keeps its last manifest.
struct Monitoring {
  std::string stack;
  std::vector<Check> checks;
  std::optional<ProductHost> host;
  std::optional<Spending> spent;

  std::string provider() const { return stack + "-synthetic-monitoring"; }

  void render(Rendering& out) const {
    const Child installation{.logical_name = "synthetic-monitoring-installation",
                             .type = &types::kSmInstallation,
                             .name = provider(),
                             .wave = Wave::Account,
                             .secret = provider() + "-connection",
                             .may_be_unsynced = true};
    const Gate verified = render_verifier(installation, render_credentials(installation, out), out);
    out.show("installationVerified") = verified.open();
    out.require_open(verified);
    for (const Check& check : checks) render_check(check, verified, out);
    if (!spent) return;
    out.note_use("HTTP checks", spent->api_checks, static_cast<double>(spent->budget.api_checks));
    out.note_use("browser checks", spent->browser_checks, static_cast<double>(spent->budget.browser_checks));
    out.note_use("weighted executions an hour", spent->executions_per_hour,
                 static_cast<double>(spent->budget.executions_per_hour));
  }

  Gate render_credentials(const Child& installation, Rendering& out) const {
    const std::optional<std::string> stack_id = out.stack_id();
    const Gate hosted = host_gate(installation, out);
    const std::string token =
        bootstrap_secret(telemetry_chain(stack, "").token, installation, "metricsPublisherKeySecretRef", out);
    out.want(installation, hosted, [&] {
      const Json bootstrap = {{"name", token}, {"key", "attribute.token"}};
      return writing_to(
          installation.secret,
          managed(host->organization_provider, {{"stackId", *stack_id}, {"metricsPublisherKeySecretRef", bootstrap}},
                  Management::Once));
    });
    // Its Ready condition is no evidence: it can be true with nothing configured.
    const std::optional<std::string> api_url = out.look(installation).fact(types::kSmInstallation.api_url);
    Gate installed =
        hosted && Gate::holding("installed", api_url.has_value(), Blocker::on("the API address of ", installation));
    const Child push = product_push("synthetic-monitoring-credential-publish", provider() + "-credential",
                                    "synthetic-monitoring", out);
    out.want(push, installed, [&] {
      const std::string token = "{{ or (index (" + template_value("smCredentials") +
                                R"( | fromJson) "sm_access_token") (fail "the token is empty") | toJson }})";
      return push_secret(host->store, {installation.secret, "synthetic-monitoring.json", push.store_path,
                                       template_object({{"synthetic_monitoring_token", token}})});
    });
    out.want({.logical_name = "synthetic-monitoring-provider-config",
              .type = &types::kProviderConfig,
              .name = provider(),
              .wave = Wave::Credential},
             installed, [&] {
               Json spec = provider_config(out.surroundings().id.namespace_, installation.secret, "smCredentials");
               spec.update({{"smUrl", *api_url}, {"stackId", *positive_integer(*stack_id)}});
               return spec;
             });
    return installed;
  }

  // A disabled check that only a working credential can create.
  Gate render_verifier(const Child& installation, const Gate& installed, Rendering& out) const {
    const Lookup seen = out.look(installation);
    const std::optional<std::string> stamp = stamp_of(seen, installed, out);
    if (!stamp) return {"verified", installed.blocker, Gate::Closed::Holds};
    const std::string name = std::string(kVerifierPrefix) + *stamp;
    const Child verifier = workload(name, types::kCheck, stack + "-" + name);
    out.want(verifier, installed, [&] {
      return check_spec({.name = "vending-installation-verifier-" + *stamp,
                         .target = "https://synthetic-monitoring-verification.invalid",
                         .frequency = std::chrono::hours(1),
                         .probes = {spent->budget.verification_probe},
                         .method = "GET"},
                        false);
    });
    const bool has_tenant = positive_integer(out.look(verifier).fact(types::kCheck.tenant_id).value_or("")).has_value();
    return installed &&
           Gate::holding("verified", seen.fact(types::kSmInstallation.stack_id) == out.stack_id(),
                         Blocker::on("", installation, " to report its stack")) &&
           Gate::holding("verified", out.look(verifier).ready() && has_tenant,
                         Blocker::on("the verifier, ", verifier, ", to be Ready with a tenant"));
  }

  void render_check(const Check& check, const Gate& verified, Rendering& out) const {
    const Child child = workload("check-" + check.name, types::kCheck, stack + "-" + check.name);
    out.want(child, verified, [&] { return check_spec(check, true); });
    if (check.alerts.empty()) return;
    const std::int64_t id = positive_integer(out.look(child).fact(Fact::Id).value_or("")).value_or(0);
    out.want(workload("check-alerts-" + check.name, types::kCheckAlerts, child.name + "-alerts", std::to_string(id)),
             verified && Gate::on_id("check created", child, id > 0 && id <= kLargestExactId),
             [&] { return managed(provider(), alerts_for_provider(check, id), Management::All); });
  }

  // The CRD demands probe IDs somewhere. The provider resolves the names into forProvider, where a placeholder of
  // ours would be put back by each sync.
  Json check_spec(const Check& check, bool enabled) const {
    return managed(provider(), check_for_provider(check, enabled), Management::All, {{"probes", one(0)}});
  }
};

Renderer admit(const Admission& in) {
  Monitoring request{in.referent(kStackKind).id.name, in.spec.as<MonitoringSpec>().checks, admit_host(in)};
  in.details["installationVerified"] = false;
  require_named_after_stack(in);
  if (!request.host) return request;
  if (!request.host->stack.telemetry)
    in.findings.error("NeedsTelemetry", "spec.stackRef.name",
                      "the installation needs the stack's telemetry token, which is switched off",
                      "Switch telemetryAccess on in the stack's request.");
  request.spent = spend(request.checks, request.host->stack.usage, in);
  if (const std::optional<Spending>& spent = request.spent)
    in.details["budget"] = {{"apiChecks", spent->api_checks},
                            {"browserChecks", spent->browser_checks},
                            {"weightedExecutionsPerHour", spent->executions_per_hour},
                            {"maxWeightedExecutionsPerHour", spent->budget.executions_per_hour}};
  return request;
}

}  // namespace

Kind synthetic_monitoring_kind() {
  return {
      .name = "GrafanaSyntheticMonitoring", .spec = monitoring_schema(), .policy = {&budget_section()}, .admit = admit};
}

}  // namespace stackvend
