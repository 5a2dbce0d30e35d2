#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "daemon/demo/provider.hpp"
#include "render/base/text.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kCloud = "GrafanaCloudIntegrations", kFaro = "GrafanaFrontendObservability",
                  kInventory = "GrafanaStackInventory";
const std::string kQueues =
    "{name: queues, type: cloudwatch, account: main, scrapeIntervalSeconds: 300, services: [{name: AWS/SQS, "
    "resourceDiscoveryTagFilter: [], metrics: [{name: Age, statistics: [Sum]}]}]}";

std::string endpoint(const std::string& patch = "{}") {
  Json job = yaml(
      "{name: web, type: metricsEndpoint, scrapeIntervalSeconds: 60, url: 'https://a.invalid', authentication: "
      "{method: bearer, secretRef: {name: ours, key: k}}}");
  job.merge_patch(yaml(patch));
  return job.dump();
}

struct Scraped : Shop {
  Scraped() {
    cluster.install(demo::organization_config("grafana-vending", "acmeorg"));
    policy(
        R"({requestSecrets: ['*'], cloudIntegrationProfiles: [{name: dev, usage: development, maxScrapeJobs: 2, minScrapeIntervalSeconds: 60,
        awsAccounts: [{name: main, roleArn: arn, regions: [us-east-1]}], integrations: [{slug: docker}]}]})");
    ask(kCloud, "shop", "{profile: dev, scrapeJobs: [" + kQueues + ", " + endpoint() + "]}");
  }
  const std::string request = kCloud + "/shop", job = "AwsCloudwatchScrapeJob/shop-cloudwatch-queues";
};

TEST_CASE_METHOD(Scraped, "I2, I3, C2: jobs go through a ProviderConfig of their own, once their account has an ID") {
  CHECK(growth(request) == Counts{4, 5});
  CHECK(status(request).phase == Phase::Ready);
  CHECK(
      manifest("ProviderConfig/shop-cloud-integrations")["spec"] ==
      yaml(R"({credentials: {source: Secret, secretRef: {name: acmeorg, namespace: grafana-vending, key: credentials}},
      cloudProviderUrl: "https://cloud-provider.grafana.invalid", connectionsApiUrl: "https://connections.grafana.invalid", stackSecretRef: {name: shop-stack-details, namespace: grafana-vending}})"));
  const std::string stack_id = cluster.live("Stack/shop")["status"]["atProvider"]["id"];
  CHECK(external_name(job) == stack_id + ":queues");
  CHECK(for_provider(job)["awsAccountResourceId"] ==
        cluster.live("AwsAccount/shop-aws-account-main")["status"]["atProvider"]["resourceId"]);
  CHECK(for_provider(job)["service"] ==
        yaml("[{name: AWS/SQS, scrapeIntervalSeconds: 300, metric: [{name: Age, statistics: [Sum]}]}]"));
  CHECK(for_provider("CloudIntegration/shop-cloud-integration-docker") == yaml("{slug: docker, alertsEnabled: true}"));
  CHECK(policies("MetricsEndpointScrapeJob/shop-metrics-endpoint-web") == kWithoutLateInitialization);
  CHECK(shown(request)["budget"] == yaml("{requestedJobs: 2, maxJobs: 2, minScrapeIntervalSeconds: 60}"));
}

TEST_CASE_METHOD(Scraped, "I4: a job is checked, and names no Secret of the stack's or the organization's") {
  const auto [patch, error] = GENERATE(table<std::string, std::string>(
      {{"{authentication: {secretRef: {name: shop-token}}}",
        "SecretNotAllowed spec.scrapeJobs[0].authentication.secretRef.name"},
       {"{authentication: {secretRef: {name: acmeorg}}}",
        "SecretNotAllowed spec.scrapeJobs[0].authentication.secretRef.name"},
       {"{authentication: {method: basic}}", "MissingField spec.scrapeJobs[0].authentication.username"},
       {"{account: main}", "ForbiddenField spec.scrapeJobs[0].account"},
       {"{url: 'https://me@a.invalid'}", "InvalidValue spec.scrapeJobs[0].url"},
       {"{scrapeIntervalSeconds: 300}", "NotAllowed spec.scrapeJobs[0].scrapeIntervalSeconds"},
       {"{scrapeIntervalSeconds: 30}", "OverBudget spec.scrapeJobs[0].scrapeIntervalSeconds"}}));
  CHECK(errors_of(kCloud, "shop", "{scrapeJobs: [" + endpoint(patch) + "]}") == Strings{error});
}

TEST_CASE_METHOD(Scraped, "a profile is for one usage, and caps the jobs") {
  CHECK(errors_of(kCloud, "shop",
                  "{scrapeJobs: [" + join({kQueues, endpoint(), endpoint("{name: more}")}, ", ") + "]}") ==
        Strings{"OverBudget spec.scrapeJobs"});
  policy(
      "{cloudIntegrationProfiles: [{name: dev, usage: production, maxScrapeJobs: 2, minScrapeIntervalSeconds: 60}]}");
  CHECK(errors_of(kCloud, "shop", "{scrapeJobs: []}") == Strings{"UsageMismatch spec.profile"});
}

TEST_CASE_METHOD(Scraped, "an unfit credential or address closes the gate, and is named") {
  SECTION("the Secret") {
    cluster.edit("ProviderConfig/acmeorg",
                 [](Json& live) { live["spec"]["credentials"]["secretRef"]["namespace"] = "other"; });
    settle();
    CHECK_THAT(status(request).message, ContainsSubstring("a Secret in this namespace"));
  }
  SECTION("the address") {
    report("Stack/shop", "cloudProviderUrl", "https://a.invalid/?b");
    settle();
    CHECK_THAT(status(request).message, ContainsSubstring("cloudProviderUrl"));
  }
  CHECK(published(request).empty());
}

TEST_CASE_METHOD(Scraped, "C1, C3: a failing job names the token that it needs, and the provider's fault") {
  settle();
  cluster.set_condition(job, "Synced", "False");
  publish();
  CHECK(status(request).phase == Phase::Degraded);
  CHECK_THAT(status(request).message,
             ContainsSubstring("cloud_provider_access_token") && ContainsSubstring("cannot create a job"));
}

TEST_CASE_METHOD(
    Scraped,
    "C4, C5, C6: a job outlasts its account's status, warns as it leaves, and goes before its ProviderConfig") {
  settle();
  const FileMap before = manifests();
  report("AwsAccount/shop-aws-account-main", "resourceId", nullptr);
  publish();
  CHECK(manifests() == before);
  CHECK(external_name("AwsAccount/shop-aws-account-main").empty());
  CHECK(warnings_of(kCloud, "shop", "{scrapeJobs: [" + kQueues + "]}") == Strings{"KeepsRunning spec"});
  drop(kCloud, "shop");
  cluster.stuck = {job};
  settle();
  CHECK(manifest(job).is_null());
  CHECK_FALSE(manifest("ProviderConfig/shop-cloud-integrations").is_null());
  cluster.stuck.clear();
  settle();
  CHECK(status(request).left_behind.size() == 4);
}

struct Fronted : Shop {
  Fronted() {
    app("{team: a}", "{combineLabData: '0'}");
    ask(kFaro, "shop", "{profile: web}");
  }
  void app(const std::string& attributes, const std::string& settings) {
    policy(
        "{frontendObservabilityProfiles: [{name: web, apps: [{name: site, allowedOrigins: ['https://a.invalid'], "
        "extraLogAttributes: " +
        attributes + ", settings: " + settings + "}]}]}");
  }
  const std::string request = kFaro + "/shop";
};

TEST_CASE_METHOD(Fronted,
                 "F1, F2, F4: an app has no external name, needs an ID to be Ready, and its key is kept nowhere") {
  settle();
  CHECK(status(request).phase == Phase::Ready);
  CHECK(external_name("App/shop-site").empty());
  CHECK(for_provider("App/shop-site")["stackId"].is_number());
  CHECK(manifest("App/shop-site")["spec"]["providerConfigRef"]["name"] == "acmeorg");
  CHECK_THAT(cluster.live("App/shop-site").dump(), ContainsSubstring("simulated-app-key"));
  CHECK_FALSE(mentions("simulated-app-key"));
  report("App/shop-site", "id", nullptr);
  publish();
  CHECK(status(request).reason == "AppUnproven");
  ask(kFaro, "shop", "{appKey: my-own-key}");
  publish();
  CHECK(errors() == Strings{"ForbiddenField spec.appKey"});
  CHECK_FALSE(mentions("my-own-key"));
}

TEST_CASE_METHOD(Fronted, "F3: an empty map is written, with a warning, as is a setting that is not known") {
  app("{}", "{colour: red}");
  settle();
  CHECK(for_provider("App/shop-site")["extraLogAttributes"] == Json::object());
  CHECK(warnings() == Strings(2, "GrafanaRejects spec.profile"));
}

struct Counted : Shop {
  Counted() {
    ask(kInventory, "all",
        R"({declared: [{apiVersion: oss.grafana.m.crossplane.io/v1alpha1, kind: Folder, externalName: "1:a"},
        {apiVersion: oss.grafana.m.crossplane.io/v1alpha1, kind: Dashboard, name: Home, externalName: x},
        {apiVersion: oss.grafana.m.crossplane.io/v1alpha1, kind: OrganizationUser, email: operator@example.invalid}]})");
    settle();
  }
  Strings names(const char* list) const {
    Strings all;
    const Json fields = shown("all");
    for (const Json& item : fields[list]) all.push_back(item["name"]);
    return all;
  }
  const std::string user = "OrganizationUser/all-organization-user-3f9315f8";
};

TEST_CASE_METHOD(Counted, "V1 to V4: an inventory sorts what it can list, and says what it cannot") {
  CHECK(published("all").size() == 6);
  CHECK(manifest("FolderSet/all-folders")["spec"] ==
        yaml("{forProvider: {}, managementPolicies: ['*'], providerConfigRef: {kind: ProviderConfig, name: shop}}"));
  report("FolderSet/all-folders", "folders", yaml("[{uid: b, title: B}, {uid: a, title: A}, {id: 7, title: Old}, {}]"));
  report("DashboardSet/all-dashboards", "dashboards", yaml("[{uid: y, title: Home}]"));
  report("TeamSet/all-teams", "teams", yaml("[Ops]"));
  report(user, "login", "op");
  publish();
  CHECK(names("observedAndManaged") == Strings{"A", "op"});
  CHECK(names("observedButUnmanaged") == Strings{"Home", "Old", "B", "Ops"});
  CHECK(shown("all")["observedAndManaged"][0] ==
        yaml("{apiVersion: oss.grafana.o.crossplane.io/v1alpha1, kind: Folder, name: A, externalName: a}"));
  CHECK(shown("all")["unavailable"] == yaml("[Collector, LibraryPanel, Probe, User]"));
  CHECK(status("all").phase == Phase::Ready);
  drop(kInventory, "all");
  settle();
  CHECK_FALSE(mentions("all-folders"));
}

TEST_CASE_METHOD(Counted, "V5: a user who cannot be found is a warning") {
  cluster.set_condition(user, "Synced", "False");
  cluster.set_condition(user, "Ready", "False");
  publish();
  CHECK(warnings() == Strings{"UserNotFound spec.declared[2]"});
  CHECK(status("all").phase == Phase::Ready);
}

TEST_CASE_METHOD(Counted, "V6: what is observed makes no commit, is cut at 1000, and is kept of no other type") {
  Json many = Json::array();
  for (int i = 0; i < 1200; ++i)
    many.push_back({{"uid", std::to_string(i)}, {"title", "Private title"}, {"url", "/unused"}});
  report("FolderSet/all-folders", "folders", many);
  report("Stack/shop", "email", "someone@example.org");
  cluster.edit(user, [](Json& live) { live["metadata"]["annotations"]["crossplane.io/external-name"] = "8"; });
  CHECK_FALSE(pass());
  CHECK(names("observedButUnmanaged").size() == 1000);
  CHECK(shown("all")["totals"]["observedButUnmanaged"] == 1201);
  for (const auto& [key, object] : cluster.view().objects)
    for (const auto& [fact, text] : object.facts) CHECK_FALSE(matches(text, "/unused|someone@"));
}

}  // namespace
}  // namespace stackvend::test
