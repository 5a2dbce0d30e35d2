#include "render/base/text.hpp"
#include "render/kinds/cloud_integrations/integrations.hpp"
#include "render/provider/types.hpp"

namespace stackvend::integrations {
namespace {

// Every gate here holds.
class IntegrationRenderer {
 public:
  IntegrationRenderer(const CloudIntegrations& request, Rendering& out)
      : request_(request),
        out_(out),
        provider_(out.name() + "-cloud-integrations"),
        stack_id_(out.stack_id().value_or("")) {}

  void render() {
    const Gate configured = render_provider();
    std::map<std::string, std::pair<Gate, std::string>> accounts;  // each one's gate and ID
    for (const Installed& account : request_.profile.aws_accounts) {
      const Child child = render_account(types::kAwsAccount, "aws-account-" + account.name, account, configured);
      const auto id = out_.known("id of " + child.logical_name, out_.look(child).fact(types::kAwsAccount.resource_id));
      accounts[account.name] = {configured && Gate::on_id("account created", child, id.has_value()), id.value_or("")};
    }
    for (const Installed& each : request_.profile.azure_credentials)
      render_account(types::kAzureCredential, "azure-credential-" + each.name, each, configured);
    for (const Installed& each : request_.profile.integrations)
      out_.want(child_named(types::kCloudIntegration, "cloud-integration-" + each.name, out_, each.name), configured,
                [&] { return managed(out_.stack(), each.fields); });
    for (const ScrapeJob& job : request_.jobs) {
      if (!job.is_on_aws()) {
        render_job(job, configured, endpoint_fields(job));
        continue;
      }
      const auto& [gate, id] = accounts.at(*job.account);
      render_job(job, gate, {{"awsAccountResourceId", id}, {"service", services_of(job)}});
    }
    out_.note_use("scrape jobs", std::ssize(request_.jobs), static_cast<double>(request_.profile.most_jobs));
  }

 private:
  // An observed value that is unfit is neither used nor replaced by an older one.
  std::optional<std::string> fit_url(const char* key, const std::optional<std::string>& seen) {
    return seen && !is_https_url(*seen, "?#") ? std::nullopt : out_.known(key, seen);
  }

  // It reuses the organization's Secret, which only that ProviderConfig names.
  Gate render_provider() {
    const auto& config = types::kProviderConfig;
    const std::string &in_namespace = out_.surroundings().id.namespace_,
                      organization = request_.host ? request_.host->organization_provider : "";
    const Lookup seen = out_.look_at(config, organization), stack = out_.look_at(types::kStack, out_.stack());
    const bool is_fit = seen.fact(config.source) == "Secret" && seen.fact(config.secret_name) &&
                        seen.fact(config.secret_key) &&
                        (seen.fact(config.secret_namespace) == in_namespace || out_.surroundings().observed.assumed());
    const auto secret = out_.known("organization secret", is_fit ? seen.fact(config.secret_name) : std::nullopt);
    const auto key = out_.known("organization secret key", is_fit ? seen.fact(config.secret_key) : std::nullopt);
    const auto url = fit_url("cloudProviderUrl", stack.fact(types::kStack.cloud_provider_url));
    const auto connections = fit_url("connectionsApiUrl", stack.fact(types::kStack.connections_url));

    constexpr const char* kGate = "organization known";
    const Gate gate =
        out_.require_references().as_holding() &&
        Gate::holding(kGate, positive_integer(stack_id_).has_value(), {"the stack's ID"}) &&
        Gate::holding(kGate, seen.present() && !seen.object->terminating,
                      {"the ProviderConfig " + organization + " to be in this namespace"}) &&
        Gate::holding(kGate, is_fit,
                      {"the ProviderConfig " + organization +
                       " to take its credentials from a key of a Secret in this namespace"}) &&
        Gate::holding(kGate, url.has_value(), {"the Stack to report a plain https address as cloudProviderUrl"});
    out_.want({"cloud-integrations-provider-config", &config, provider_, std::nullopt, Wave::Credential}, gate, [&] {
      Json spec = provider_config(in_namespace, *secret, *key);
      spec["cloudProviderUrl"] = *url;
      spec["stackSecretRef"] = {{"name", out_.stack() + "-stack-details"}, {"namespace", in_namespace}};
      if (connections) spec["connectionsApiUrl"] = *connections;
      return spec;
    });
    return gate;
  }

  // Its ProviderConfig outlasts it.
  void want_user(Child child, const Gate& gate, Json fields, const std::string& advice = "") {
    const bool is_endpoint = child.type == &types::kEndpointJob;
    child.wave = Wave::Workload;
    fields["stackId"] = stack_id_;
    out_.want(child, gate, [&] {
      return managed(provider_, without_empties(fields), is_endpoint ? Management::Share : Management::Keep);
    });
    out_.explain_failure(child, std::string("The organization's Secret must have the member ") +
                                    (is_endpoint ? "connections_api_access_token." : "cloud_provider_access_token.") +
                                    advice);
  }

  Child render_account(const ResourceType& type, const std::string& logical_name, const Installed& account,
                       const Gate& gate) {
    Child child = child_named(type, logical_name, out_);
    want_user(child, gate, account.fields);
    return child;
  }

  void render_job(const ScrapeJob& job, const Gate& gate, Json fields) {
    const auto index = static_cast<std::size_t>(job.type);
    const std::array<const ResourceType*, 3> job_types = {&types::kCloudwatchJob, &types::kMetadataJob,
                                                          &types::kEndpointJob};
    constexpr std::array kInfixes = {"-cloudwatch-", "-resource-metadata-", "-metrics-endpoint-"};
    fields.update({{"name", job.name}, {"enabled", true}});
    want_user(
        {std::string(kJobTypes.at(index)) + "-" + job.name, job_types.at(index),
         out_.name() + kInfixes.at(index) + job.name, stack_id_ + ":" + job.name},
        gate, std::move(fields),
        " Up to v2.14.0 the provider also cannot create a job: make one of this name in Grafana, and it is adopted.");
  }

  static Json services_of(const ScrapeJob& job) {
    Json all = Json::array();
    for (const Service& service : *job.services) {
      all.push_back(service.fields);
      all.back()["scrapeIntervalSeconds"] = job.interval;
      if (job.type == ScrapeJob::Type::Cloudwatch) all.back()["metric"] = *service.metrics;
    }
    return all;
  }

  static Json endpoint_fields(const ScrapeJob& job) {
    const auto& [method, username, secret] = *job.authentication;
    Json fields = {{"url", *job.url}, {"scrapeIntervalSeconds", job.interval}};
    if (method == Authentication::Method::Basic)
      fields.update({{"authenticationMethod", "basic"},
                     {"authenticationBasicUsername", *username},
                     {"authenticationBasicPasswordSecretRef", secret}});
    else
      fields.update({{"authenticationMethod", "bearer"}, {"authenticationBearerTokenSecretRef", secret}});
    return fields;
  }

  const CloudIntegrations& request_;
  Rendering& out_;
  std::string provider_;
  std::string stack_id_;
};

}  // namespace

void CloudIntegrations::render(Rendering& out) const { IntegrationRenderer(*this, out).render(); }

}  // namespace stackvend::integrations
