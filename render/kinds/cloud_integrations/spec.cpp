#include <format>

#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "render/kinds/cloud_integrations/integrations.hpp"

namespace stackvend {
namespace integrations {
namespace {

using namespace field;

Field installed_field(const char* name, const char* description, const char* key, std::vector<Field> fields) {
  fields.insert(fields.begin(), nonempty(key, "It is part of its child's name.").required().into(&Installed::name));
  return list(name, description, object(passing_on(&Installed::fields, std::move(fields)))).unique_by(key);
}

const Section<Profile>& profile_section() {
  static const Section<Profile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("cloudIntegrationProfiles",
                "The cloud accounts and integrations that a stack gets, and its budget of scrape jobs.",
                object(
                    {nonempty("name", "What a request gives as spec.profile.").required(),
                     nonempty("usage", "The usage of the stacks that may have it.").required().into(&Profile::usage),
                     integer("maxScrapeJobs", "For each stack.").at_least(1).required().into(&Profile::most_jobs),
                     integer("minScrapeIntervalSeconds", "For each job.")
                         .at_least(1)
                         .required()
                         .into(&Profile::shortest_interval),
                     installed_field("awsAccounts", "Each is connected, whether or not a job uses it.", "name",
                                     {nonempty("roleArn", "The role that Grafana assumes.").required(),
                                      list("regions", "Where it looks.", nonempty()).at_least(1).distinct().required()})
                         .into(&Profile::aws_accounts),
                     installed_field("azureCredentials", "Each is connected.", "name",
                                     {nonempty("clientId", "Of the service principal.").required(),
                                      nonempty("tenantId", "Of the service principal.").required(),
                                      profile_secret("clientSecretSecretRef", "Its secret.").required()})
                         .into(&Profile::azure_credentials),
                     installed_field("integrations", "Any change of one installs it anew, with its dashboards.", "slug",
                                     {flag("alertsEnabled", "Whether its alert rules are installed.").otherwise(true)})
                         .into(&Profile::integrations)}))
               .unique_by("name")}};
  return section;
}

Field job_field() {
  const auto word = [](const char* name, const char* description) { return text(name, description).between(1, 255); };
  Field service = object(passing_on(
      &Service::fields,
      {word("name", "Such as AWS/EC2.").required(),
       list("resourceDiscoveryTagFilter", "The tags that a resource must have.",
            object({word("key", "A tag.").required(), word("value", "Its value.").required()}))
           .at_most(20)
           .unique_by("key")},
      {list(
           "metrics", "For a cloudwatch job, at least one.",
           object({word("name", "Such as CPUUtilization.").required(),
                   list("statistics", "Such as Average.", text().between(1, 64)).between(1, 10).distinct().required()}))
           .at_most(50)
           .unique_by("name")
           .into(&Service::metrics)}));
  return object(
      {dns_label("name", "With its type, what it is known by.").required().into(&ScrapeJob::name),
       choice("type", "The first two need account and services, the third url and authentication.",
              {kJobTypes.begin(), kJobTypes.end()})
           .required()
           .into(&ScrapeJob::type),
       integer("scrapeIntervalSeconds", "For an endpoint, 30, 60 or 120.")
           .between(1, 3600)
           .required()
           .into(&ScrapeJob::interval),
       dns_label("account", "One of the profile's awsAccounts.").into(&ScrapeJob::account),
       list("services", "What to read.", std::move(service))
           .between(1, 20)
           .unique_by("name")
           .into(&ScrapeJob::services),
       text("url", "The endpoint.")
           .between(8, 2048)
           .sensitive()
           .checked([](const std::string& url) {
             return is_https_url(url) ? std::nullopt : Complaint("must be an https address with a host and no user");
           })
           .into(&ScrapeJob::url),
       object(
           "authentication", "What Grafana sends to it.",
           {choice("method", "basic needs a username.", {"basic", "bearer"}).required().into(&Authentication::method),
            word("username", "For basic.").into(&Authentication::username),
            named_secret_key("secretRef", "The password or the token.").required().into(&Authentication::secret)})
           .into(&ScrapeJob::authentication)});
}

void check_shape(const ScrapeJob& job, const std::string& path, Findings& findings) {
  const std::string type = "a " + std::string(word_of(job.type, kJobTypes)) + " job";
  const auto expect = [&](const std::string& field, bool given, bool needed) {
    if (needed && !given) findings.error("MissingField", path + field, "is required here, in " + type, "Add it.");
    if (given && !needed) findings.error("ForbiddenField", path + field, "is not for " + type, "Remove it.");
  };
  const auto ignore = [&](const std::string& field) {
    findings.warn("FieldIgnored", path + field, "has no effect here", "Remove it.");
  };
  expect(".account", job.account.has_value(), job.is_on_aws());
  expect(".services", job.services.has_value(), job.is_on_aws());
  expect(".url", job.url.has_value(), !job.is_on_aws());
  expect(".authentication", job.authentication.has_value(), !job.is_on_aws());
  if (const auto& login = job.authentication) {
    if (login->method == Authentication::Method::Basic)
      expect(".authentication.username", login->username.has_value(), true);
    else if (login->username)
      ignore(".authentication.username");
  }
  for (std::size_t i = 0; job.services && i < job.services->size(); ++i) {
    const std::optional<Json>& metrics = job.services->at(i).metrics;
    const std::string field = std::format(".services[{}].metrics", i);
    if (job.type == ScrapeJob::Type::Cloudwatch)
      expect(field, metrics && !metrics->empty(), true);
    else if (metrics)
      ignore(field);
  }
  if (!job.is_on_aws() && job.interval != 30 && job.interval != 60 && job.interval != 120)
    findings.error("NotAllowed", path + ".scrapeIntervalSeconds", "is none that the provider takes for an endpoint",
                   "Use 30, 60 or 120.");
}

void check_budget(const CloudIntegrations& request, Findings& findings) {
  const Profile& profile = request.profile;
  if (request.host && request.host->stack.usage != profile.usage)
    findings.error("UsageMismatch", "spec.profile",
                   "is for " + profile.usage + " stacks, and this one is " + request.host->stack.usage,
                   "Choose a profile for that usage.");
  if (std::ssize(request.jobs) > profile.most_jobs)
    findings.error("OverBudget", "spec.scrapeJobs",
                   std::format("has {} jobs, and the profile allows {}", request.jobs.size(), profile.most_jobs),
                   "Remove some.");
  for (std::size_t i = 0; i < request.jobs.size(); ++i) {
    const ScrapeJob& job = request.jobs[i];
    const std::string path = std::format("spec.scrapeJobs[{}]", i);
    if (job.interval < profile.shortest_interval)
      findings.error("OverBudget", path + ".scrapeIntervalSeconds",
                     std::format("is {}, and the profile needs at least {}", job.interval, profile.shortest_interval),
                     "Raise it.");
    if (job.account && std::ranges::count(profile.aws_accounts, *job.account, &Installed::name) == 0)
      findings.error("NotInPolicy", path + ".account", "is none of the profile's awsAccounts",
                     "Correct it, or ask the platform team to add it.");
  }
}

Renderer admit(const Admission& in) {
  require_named_after_stack(in);
  auto request = in.spec.as<CloudIntegrations>();
  request.host = admit_host(in);
  for (std::size_t i = 0; i < request.jobs.size(); ++i)
    if (const std::string path = std::format("spec.scrapeJobs[{}]", i); !in.findings.failed_at(path + ".type"))
      check_shape(request.jobs[i], path, in.findings);
  const auto profile = in.policy.required_entry(profile_section(), request.profile_name, in.findings, "spec.profile");
  if (!profile) return request;
  request.profile = *profile;
  check_budget(request, in.findings);
  in.details["budget"] = {{"requestedJobs", request.jobs.size()},
                          {"maxJobs", profile->most_jobs},
                          {"minScrapeIntervalSeconds", profile->shortest_interval}};
  return request;
}

std::vector<Lingering> lingering_jobs(const Spec& spec) {
  std::vector<Lingering> all;
  for (const ScrapeJob& job : spec.as<CloudIntegrations>().jobs)
    all.push_back({std::format("the {} job {}", word_of(job.type, kJobTypes), job.name), true,
                   "keeps scraping and billing", "Delete it there."});
  return all;
}

}  // namespace
}  // namespace integrations

Kind cloud_integrations_kind() {
  using namespace integrations;
  return {.name = "GrafanaCloudIntegrations",
          .spec = object("spec",
                         "A profile's cloud accounts and integrations, and scrape jobs. It is named after its stack.",
                         {stack_ref(),
                          dns_label("profile", "An entry of the policy's cloudIntegrationProfiles.")
                              .required()
                              .into(&CloudIntegrations::profile_name),
                          list("scrapeJobs", "One that is taken off this list keeps scraping.", job_field())
                              .at_most(20)
                              .unique_by("name")
                              .required()
                              .into(&CloudIntegrations::jobs)}),
          .policy = {&profile_section(), &organization_section()},
          .admit = integrations::admit,
          .lingering = lingering_jobs};
}

}  // namespace stackvend
