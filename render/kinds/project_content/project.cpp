#include <algorithm>
#include <array>

#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "render/kinds/project_content/sides.hpp"
#include "render/kit/consumer/chain.hpp"
#include "render/kit/consumer/project_profile.hpp"
#include "render/kit/git_connection.hpp"
#include "render/model/fingerprint.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

using namespace consumer;

// Grafana allows a UID 40 characters, and "<profile>-repository" becomes one.
constexpr std::size_t kLongestProfile = 29;
constexpr const char* kPasswordKey = "secureJsonData";

struct Backend {
  const char* role;
  const char* type;
  std::optional<std::string> url;
  std::optional<std::int64_t> user;
};

std::array<Backend, 2> backends_of(const Lookup& central) {
  std::optional<std::string> metrics = central.fact(types::kStack.prometheus_endpoint);
  if (std::optional<std::string> base = central.fact(types::kStack.prometheus_url); base && !metrics) {
    if (base->ends_with('/')) base->pop_back();
    metrics = *base + "/api/prom";
  }
  const auto user = [&](Fact fact) { return positive_integer(central.fact(fact).value_or("")); };
  return {{{"metrics", "prometheus", metrics, user(types::kStack.prometheus_user)},
           {"logs", "loki", central.fact(types::kStack.logs_url), user(types::kStack.logs_user)}}};
}

Gate backend_gate(const std::array<Backend, 2>& backends, const Child& observer, Staging& staging) {
  for (const Backend& backend : backends) {
    const std::string what = std::string("the ") + backend.role + " URL";
    // The URL is not shown, as it may hold a password.
    const bool unsafe = backend.url && !(backend.url->starts_with("https://") && is_plain_url(*backend.url));
    if (unsafe)
      staging.report({Side::Central, "UnsafeBackendUrl",
                      what + " of " + name_of(observer) + " is not an https URL with a host and no user information",
                      "The token is not sent there; see the object's status (kubectl describe).", true});
    if (unsafe || !backend.url || !backend.user)
      return Gate::holding("backends known", false, Blocker::on(what + " and user of ", observer));
  }
  return Gate::holding("backends known", true, {});
}

bool is_live_and_ready(const Rendering::Wanted& wanted, Staging& staging) {
  const Lookup seen = staging.live(wanted.child);
  return wanted.spec && seen.ready() &&
         (staging.out().surroundings().observed.assumed() || !first_difference(*wanted.spec, *seen.object));
}

void report_failures(Staging& staging) {
  for (const Rendering::Wanted& wanted : staging.wanted()) {
    const Lookup seen = staging.live(wanted.child);
    if (!seen.present() || wanted.child.may_be_unsynced) continue;
    // External Secrets has no Synced condition, and says so with Ready.
    const bool is_secret = traits_of(*wanted.child.type).controller == Controller::ExternalSecrets;
    if ((is_secret ? seen.object->ready : seen.object->synced).status == Truth::False)
      staging.report({staging.side_of(wanted.child), "ChildFailing",
                      name_of(wanted.child) + " reports " + (is_secret ? "Ready" : "Synced") + "=False",
                      "The cause is in that object's conditions (kubectl describe)."});
  }
}

struct ProjectContent {
  std::string profile_name;
  ProjectProfile profile;
  Credential credential;
  Json* held_details = nullptr;  // a rendering that ends in a hold is dropped, with its own status fields

  void render(Rendering& out) const {
    Staging staging(out, profile.identity(credential));
    const ChainChildren central(credential);
    const Child observer =
        observer_child("project-observed-stack", profile.name + "-project-observed-stack", profile.project.target());
    const std::optional<std::string> id =
        render_observer(observer, profile.project.target(), credential.profile.provider, staging);
    // No child uses that ID, so once the policy is there the rest can do without it.
    const bool carries_on = !id && staging.exists(central.policy) && !staging.migrating();
    if (carries_on && staging.live(observer).presence != Presence::Unknown)
      staging.report({Side::Project, "StackNotObserved", name_of(observer) + " gives no ID",
                      "See that object's conditions (kubectl describe)."});
    const Child reader = datasource_credentials();
    const Chain chain = render_chain(credential, {Staging::Compare::Whole, true, &reader},
                                     carries_on ? Gate() : id_gate(observer, id), staging);

    // An observer that failed its checks may be showing another stack's backends.
    const auto backends = backends_of(chain.doubts_observer ? Lookup() : staging.live(central.observer));
    const Gate located = chain.minted && backend_gate(backends, central.observer, staging);
    render_content(backends, located, out);
    staging.finish(located);
    report_failures(staging);
    conclude({id ? SideState::Provisioning : SideState::Waiting,
              chain.stack_id ? SideState::Provisioning : SideState::Waiting},
             chain.token, staging);
  }

  Child datasource_credentials() const {
    const std::string name = profile.name + "-datasource-credentials";
    return {.logical_name = "datasource-credentials", .type = &types::kExternalSecret, .name = name, .secret = name};
  }

  void render_content(const std::array<Backend, 2>& backends, const Gate& located, Rendering& out) const {
    const std::string secret = datasource_credentials().secret;
    out.want(datasource_credentials(), located, [&] {
      return external_secret(credential.store, secret,
                             {{"token", credential.profile.output_path, "access_policy_token"}},
                             {{kPasswordKey, R"({"basicAuthPassword":{{ .token | toJson }}})"}});
    });
    const ConnectionChildren git = connection_children(profile.connection_name(), "git-");
    render_connection(profile.git, git, credential.store, profile.project.provider, located, out);
    const Gate has_key = located && out.when_ready("Git key fetched", {&git.credential}) &&
                         Gate::following("Git key fetched", out.look(git.secure_value).present(),
                                         Blocker::on("", git.secure_value, " to be applied"));
    for (const Backend& backend : backends) {
      const std::string name = profile.name + "-" + backend.role;
      for (const char* key : {"UID", "name"}) out.imply(datasource_claim(key, name, profile.project.slug));
      out.want({std::string(backend.role) + "-datasource", &types::kDataSource, name, name}, has_key, [&] {
        return managed(profile.project.provider,
                       {{"uid", name},
                        {"name", name},
                        {"type", backend.type},
                        {"url", *backend.url},
                        {"accessMode", "proxy"},
                        {"basicAuthEnabled", true},
                        {"basicAuthUsername", std::to_string(*backend.user)},
                        {"secureJsonDataEncodedSecretRef", {{"name", secret}, {"key", kPasswordKey}}}});
      });
    }
    const std::string folder = profile.name + "-folder";
    out.want({"folder", &types::kFolder, folder, folder}, has_key,
             [&] { return managed(profile.project.provider, {{"uid", folder}, {"title", profile.name}}); });
    out.claim(repository_claim(profile.repository.uid, profile.project.slug));
    out.want(repository_child(profile.repository.uid, profile.repository), has_key,
             [&] { return repository_spec(profile.repository, profile.project.provider); });
  }

  static bool all_ready(const Child& token, Staging& staging) {
    return staging.faults().empty() && (staging.live(token).synced() || token.may_be_unsynced) &&
           std::ranges::all_of(staging.wanted(),
                               [&](const auto& wanted) { return is_live_and_ready(wanted, staging); });
  }

  void conclude(Sides sides, const Child& token, Staging& staging) const {
    Rendering& out = staging.out();
    const Record* record = out.surroundings().record;
    const std::vector<Fault>& faults = staging.faults();
    if (const auto hold = std::ranges::find(faults, true, &Fault::holds); hold != faults.end()) {
      out.findings().error(hold->code, "spec.profile", hold->message, hold->remedy);
      return show_held(record, hold->side, *held_details);
    }
    const bool ready = all_ready(token, staging);
    if (ready) sides = {SideState::Ready, SideState::Ready};
    // Losing sight of the cluster is no reason for a commit.
    if (!staging.sees_all()) sides = Sides::recall(record).value_or(Sides());
    for (const Fault& fault : faults) sides[fault.side] = SideState::Refused;
    sides.remember(out);
    if (faults.empty()) return sides.show(out.details().shown, ready);

    const Fault& first = faults.front();
    sides.show(out.details().shown, false, first.side);
    out.findings().warn(first.code, "spec.profile", first.message, first.remedy);
    out.not_ready({true, first.code, first.message + ". " + first.remedy});
  }
};

// Returns the side that the first failed rule belongs to.
std::optional<Side> resolve(const Admission& in, ProjectContent& request) {
  const std::string& name = request.profile_name;
  require_named_after_profile(in, name);
  if (name.size() > kLongestProfile)
    in.findings.error("NameTooLong", "spec.profile",
                      "would make " + name + "-repository a folder UID, and Grafana allows those 40 characters",
                      "Use a profile whose name has at most " + std::to_string(kLongestProfile) + ".");
  const bool malformed = in.findings.failed();
  const auto profile = in.policy.required_entry(project_profile_section(), name, in.findings, "spec.profile");
  if (!profile) return malformed ? Side::Project : side_of_faults(in.policy, name);
  require_namespace(in, "project profile " + in_quotes(name), profile->namespace_);
  if (in.findings.failed()) return Side::Project;

  const std::optional<Credential> credential = admit_project_credential(in, *profile);
  if (!credential) return Side::Central;
  check_git_key(profile->git.private_key.store_path, in.policy, in.findings, "spec.profile");
  if (in.findings.failed()) return Side::Project;
  const auto changed = Consent(in.id, in.policy).require(in.record, profile->identity(*credential), in.findings);
  if (!changed.empty()) return side_of_value(*profile, changed.front());
  request.profile = *profile;
  request.profile.repository.uid = profile->name + "-repository";
  request.profile.repository.connection = profile->connection_name();
  request.credential = *credential;
  return std::nullopt;
}

Renderer admit_project_content(const Admission& in) {
  auto request = in.spec.as<ProjectContent>();
  request.held_details = &in.details;
  if (const std::optional<Side> refused = resolve(in, request))
    show_held(in.record, *refused, in.details);
  else
    Sides::recall(in.record).value_or(Sides()).show(in.details, false);
  return request;
}

void describe(const Spec& /*accepted*/, const Record& record, const Observation& /*observed*/, Details& details) {
  Json last_published;
  Sides::recall(&record).value_or(Sides()).show(last_published, false);
  details.shown.insert(last_published.begin(), last_published.end());  // unless this pass has said more
}

}  // namespace

Kind project_content_kind() {
  using namespace field;
  return {
      .name = "GrafanaProjectContent",
      .spec = object("spec", "Datasources on a project's share of a central stack, a folder, and Git Sync.",
                     {dns_label("profile",
                                "An entry of the policy's projectContentProfiles; equal to metadata.name. Grafana's "
                                "limit on UIDs leaves room for 29 characters.")
                          .at_most(40)
                          .required()
                          .immutable()
                          .into(&ProjectContent::profile_name)}),
      .policy = {&project_profile_section(), &consumer_profile_section(), &migration_section(),
                 &token_lifetime_section(), &token_rotation_section(), &network_profile_section(),
                 &secret_store_section(), &git_key_prefix_section()},
      .admit = admit_project_content,
      .describe = describe};
}

}  // namespace stackvend
