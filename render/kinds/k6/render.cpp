#include <algorithm>

#include "render/base/text.hpp"
#include "render/kinds/k6/project.hpp"
#include "render/kit/handover.hpp"
#include "render/provider/types.hpp"

namespace stackvend::k6 {
namespace {

// A whole number is written without a fraction.
Json plain_number(double value) {
  return value == std::trunc(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

// Every gate here holds: through an interruption, each child keeps its last manifest.
class ProjectRenderer {
 public:
  ProjectRenderer(const Project& project, Rendering& out)
      : project_(project), out_(out), name_(out.name()), provider_(name_ + "-k6") {}

  void render() {
    for (const Rendering::Violation& violation : project_.violations) out_.violate(violation);
    const Gate credentialed = render_credentials();
    const Child project{"project", &types::kK6Project, name_};
    out_.want(project, while_compliant(credentialed), [&] { return managed(provider_, {{"name", name_}}); });
    project_id_ = out_.look(project).fact(Fact::Id);
    if (const auto id = out_.known("projectId", project_id_)) out_.show("projectId") = *id;

    const Gate capped =
        while_compliant(render_caps(credentialed && Gate::on_id("project created", project, project_id_.has_value())));
    for (const LoadTest& test : project_.tests) render_test(test, capped);
    for (const Schedule& schedule : project_.schedules) render_schedule(schedule, capped);
    if (project_.host) note_use_of_caps();
    if (out_.surroundings().siblings > 0)
      out_.findings().warn("SeveralProjects", "spec.stackRef.name",
                           "this stack has several k6 projects: each gets a full monthly allowance, and all write to "
                           "one stored document",
                           "Prefer one project for each stack.");
  }

 private:
  Gate while_compliant(const Gate& gate) const {
    return Gate::holding("", project_.violations.empty(), {"the request to fit the policy again"}) && gate;
  }

  Gate render_credentials() {
    const std::string in_namespace = out_.surroundings().id.namespace_, secret = name_ + "-k6-provider-credentials";
    const Child installation{.logical_name = "installation",
                             .type = &types::kK6Installation,
                             .name = name_ + "-installation",
                             .wave = Wave::Account,
                             .secret = name_ + "-k6-token",
                             .may_be_unsynced = true};
    const Child push = product_push("credentials", name_ + "-k6-credentials", "k6", out_);
    const Child fetch{.logical_name = "provider-credentials",
                      .type = &types::kExternalSecret,
                      .name = secret,
                      .wave = Wave::Credential,
                      .secret = secret};
    const std::optional<std::string> stack_id = out_.stack_id();

    const Gate hosted = host_gate(installation, out_);
    const std::string token =
        bootstrap_secret(administrator_chain(out_.stack(), "").token, installation, "grafanaSaTokenSecretRef", out_);
    out_.want(installation, while_compliant(hosted), [&] {
      const Json bootstrap = {{"name", token}, {"key", "attribute.key"}};
      return writing_to(installation.secret, managed(project_.host->organization_provider,
                                                     {{"stackId", *stack_id},
                                                      {"grafanaUser", project_.grafana_user},
                                                      {"grafanaSaTokenSecretRef", bootstrap}},
                                                     Management::Once));
    });
    const Gate installed = hosted && out_.when_ready("k6 installed", {&installation}).as_holding();
    out_.want(push, while_compliant(installed), [&] {
      return push_secret(project_.host->store,
                         {installation.secret, "k6.json", push.store_path,
                          template_object({{"k6_access_token", template_secret("attribute.k6_access_token")}})});
    });
    out_.want(fetch, while_compliant(installed), [&] {
      return external_secret(
          project_.host->store, secret, {{"k6AccessToken", push.store_path, "k6_access_token"}},
          {{"credentials", template_object({{"k6_access_token", "{{ .k6AccessToken | toJson }}"}})}});
    });
    out_.want({.logical_name = "provider-config",
               .type = &types::kProviderConfig,
               .name = provider_,
               .wave = Wave::Credential},
              while_compliant(installed), [&] {
                Json spec = provider_config(in_namespace, secret, "credentials");
                spec["stackId"] = *positive_integer(*stack_id);
                return spec;
              });
    return installed && out_.when_ready("credential fetched", {&fetch}).as_holding();
  }

  // A test must not start uncapped.
  Gate render_caps(const Gate& created) {
    const Limits& limits = project_.limits;
    const Child caps{"limits", &types::kK6Limits, name_ + "-limits", project_id_},
        zones{"allowed-load-zones", &types::kK6Zones, name_ + "-allowed-load-zones", project_id_};
    Zones permitted = project_.zones;
    std::erase_if(permitted,
                  [&](const std::string& zone) { return std::ranges::find(limits.zones, zone) == limits.zones.end(); });
    out_.want(caps, created, [&] {
      return managed(provider_, {{"projectId", *project_id_},
                                 {"vuhMaxPerMonth", plain_number(limits.vu_hours_per_month)},
                                 {"vuMaxPerTest", plain_number(limits.vus_per_test)},
                                 {"vuBrowserMaxPerTest", plain_number(limits.browser_vus_per_test)},
                                 {"durationMaxPerTest", plain_number(limits.seconds_per_test)}});
    });
    out_.want(zones, created,
              [&] { return managed(provider_, {{"projectId", *project_id_}, {"allowedLoadZones", permitted}}); });

    const std::string empty_list =
        permitted.empty() ? " (the provider may never manage that for an empty allowedLoadZones)" : "";
    Gate capped =
        created &&
        Gate::holding("caps in force", out_.current(caps), Blocker::on("", caps, " to be Synced as rendered")) &&
        Gate::holding("caps in force", out_.current(zones),
                      Blocker::on("", zones, " to be Synced as rendered" + empty_list));
    out_.require_open(capped);
    return capped;
  }

  // Its external name follows the newest observed ID, and is never guessed.
  Child workload(const std::string& logical_name, const ResourceType& type) {
    Child child{logical_name, &type, name_ + "-" + logical_name, std::nullopt, Wave::Workload, Deletion::Always};
    // One that was replaced is gone from k6 too.
    if (const Lookup seen = out_.look(child); !seen.absent() || out_.published(child))
      child.external_name = out_.known("id of " + logical_name, seen.fact(Fact::Id));
    return child;
  }

  void render_test(const LoadTest& test, const Gate& capped) {
    out_.want(workload("load-test-" + test.name, types::kLoadTest), capped, [&] {
      Json json = {{"projectId", *project_id_}, {"name", test.name}, {"script", script(test)}};
      if (test.k6_version) json["k6Version"] = *test.k6_version;
      return managed(provider_, std::move(json), Management::Own);
    });
  }

  void render_schedule(const Schedule& schedule, const Gate& capped) {
    const Child test{.type = &types::kLoadTest, .name = name_ + "-load-test-" + schedule.load_test};
    const std::optional<std::string> test_id = out_.look(test).fact(Fact::Id);
    const Gate gate = capped && Gate::on_id("test created", test, test_id.has_value());

    const std::string key = "test of " + schedule.name;
    const std::optional<std::string> runs = gate.open() ? schedule.load_test : out_.recall(key);
    // A held schedule cannot outlive the test that its published manifest names.
    if (runs && std::ranges::find(project_.tests, *runs, &LoadTest::name) == project_.tests.end()) return;
    if (runs) out_.remember(key, *runs);
    out_.want(workload("schedule-" + schedule.name, types::kK6Schedule), gate, [&] {
      Json json = schedule.timing;
      json["loadTestId"] = *test_id;
      return managed(provider_, std::move(json), Management::Own);
    });
  }

  void note_use_of_caps() {
    std::int64_t vus = 0, seconds = 0;
    for (const LoadTest& test : project_.tests) {
      vus = std::max(vus, test.vus);
      seconds = std::max<std::int64_t>(seconds, test.duration.count());
    }
    out_.note_use("virtual users in the largest test", vus, project_.limits.vus_per_test);
    out_.note_use("seconds in the longest test", seconds, project_.limits.seconds_per_test);
    out_.note_use("private load zones", std::ssize(project_.zones), static_cast<double>(project_.limits.zones.size()));
  }

  const Project& project_;
  Rendering& out_;
  const std::string& name_;
  std::string provider_;
  std::optional<std::string> project_id_;
};

}  // namespace

void Project::render(Rendering& out) const { ProjectRenderer(*this, out).render(); }

}  // namespace stackvend::k6
