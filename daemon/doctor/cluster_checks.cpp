#include "daemon/doctor/cluster_checks.hpp"

#include <array>
#include <format>
#include <future>
#include <sstream>

#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "render/provider/types.hpp"

namespace stackvend::doctor {

struct ClusterChecks::Program {
  std::string name;
  std::pair<int, int> lowest;
  std::string reason;
  std::string list;          // the path of the objects that name its image
  std::string image_at;      // a JSON pointer into each
  std::string image_naming;  // what that image's name holds
};

namespace {

constexpr const char* kRoleHint = "; `stackvend schema --format rbac` prints the ClusterRole's rules";

// Empty unless the image has a tag such as v3.2.1.
std::optional<std::pair<int, int>> version_of(std::string image) {
  image = image.substr(0, image.find('@'));
  if (!matches(image, R"(:v?[0-9]{1,6}\.[0-9]{1,6}[^:/]*$)")) return std::nullopt;
  std::istringstream tag(image.substr(image.find_first_not_of(":v", image.rfind(':'))));
  std::pair<int, int> version;
  (tag >> version.first).ignore() >> version.second;
  return version;
}

}  // namespace

ClusterChecks::Answer ClusterChecks::get(const std::string& path) {
  std::string text;
  cluster::Reply reply = cluster::ApiClient(credentials_).fetch(path, text, stop_);
  Json body = Json::parse(text, nullptr, false);
  return {std::move(reply), body.is_object() ? std::move(body) : Json::object()};
}

bool ClusterChecks::reach() {
  const auto [reply, body] = get("/api/v1/namespaces/kube-system");
  const std::string server = credentials_.connection().server, uid = text_at(body, "/metadata/uid");
  if (!uid.empty()) uid_ = uid;
  if (uid_)
    report_({"cluster", server, true, "its kube-system is " + uid});
  else if (reply.status == 403)
    report_({"cluster", server, false, std::string("let the account get the namespace kube-system") + kRoleHint});
  else if (reply.status == 404 || reply.problem.empty())
    report_({"cluster", server, false, "this does not answer as an API server does; check the address"});
  else
    report_({"cluster", server, false, reply.problem});
  return uid_ || reply.status == 403;
}

Finding ClusterChecks::kind(const ResourceType& type) {
  const std::string name = type.plural + "." + type.group, path = "/apis/" + type.api_version() + "/" + type.plural;
  const auto [listed, page] = get(path + "?limit=1");
  if (listed.status == 404)
    return {
        "kind", name, false,
        std::format("its CRD is not installed in version {}; {}", type.version,
                    traits_of(type).controller == Controller::ExternalSecrets
                        ? "install External Secrets"
                        : "install provider-grafana, and apply what `stackvend schema --format activation` prints")};
  const std::string since = percent_encode(text_at(page, "/metadata/resourceVersion"));
  const bool lists = listed.problem.empty();
  const cluster::Reply last =
      lists ? get(path + "?watch=true&timeoutSeconds=1&resourceVersion=" + since).reply : listed;
  if (last.status == 403)
    return {"kind", name, false,
            std::format("let the account {} it in all namespaces{}", lists ? "watch" : "list and watch", kRoleHint)};
  return {"kind", name, last.problem.empty(), last.problem.empty() ? "listed and watched" : last.problem};
}

Finding ClusterChecks::store(const SecretStore& wanted, const std::string& space) {
  const std::string plural = lower_case(wanted.kind) + "s";
  const auto [reply, body] =
      get(std::format("/apis/external-secrets.io/v1/{}{}/{}", space.empty() ? "" : "namespaces/" + space + "/", plural,
                      percent_encode(wanted.name)));
  Finding finding{"store", std::format("{} {}{}", wanted.kind, space.empty() ? "" : space + "/", wanted.name), false};
  const auto with = [&](std::string message) {
    finding.message = std::move(message);
    return finding;
  };
  if (reply.status == 404) return with("create it, or name another under secretStoreRef in the policy");
  if (reply.status == 403) return with("let the account get " + plural + ".external-secrets.io" + kRoleHint);
  if (!reply.problem.empty()) return with(reply.problem);
  // In the order of SecretStore::Provider: its key in a store, and its word in the policy.
  constexpr std::array<std::pair<const char*, const char*>, 4> kProviders{
      {{"aws", "aws"}, {"vault", "vault"}, {"gcpsm", "gcp"}, {"azurekv", "azure"}}};
  for (const auto& provider : kProviders)
    if (value_at(body, "/spec/provider").contains(provider.first) &&
        &provider != &kProviders.at(static_cast<std::size_t>(wanted.provider)))
      return with(
          std::format("set secretStoreRef.provider to {} in the policy, as that is behind it", provider.second));
  finding.ok = std::ranges::any_of(value_at(body, "/status/conditions"), [](const Json& condition) {
    return text_at(condition, "/type") == "Ready" && text_at(condition, "/status") == "True";
  });
  return with(finding.ok ? "Ready" : "it is not Ready; `kubectl describe` shows why");
}

// By a list, as the account may not get one.
Finding ClusterChecks::provider_config(const std::string& space, const std::string& name) {
  const auto [reply, body] =
      get(std::format("/apis/{}/namespaces/{}/{}?fieldSelector={}", types::kProviderConfig.api_version(), space,
                      types::kProviderConfig.plural, percent_encode("metadata.name=" + name)));
  const bool found = !value_at(body, "/items").empty();
  const std::string remedy =
      reply.problem.empty() ? "create it, or correct providerConfigName in the policy" : reply.problem;
  return {"provider-config", space + "/" + name, found, found ? "it exists" : remedy};
}

Finding ClusterChecks::version(const Program& program) {
  const std::string lowest = std::format("{}.{}", program.lowest.first, program.lowest.second);
  std::optional<std::pair<int, int>> oldest;
  for (const Json& item : value_at(get(program.list).body, "/items")) {
    const std::string image = text_at(item, program.image_at);
    const auto found = image.find(program.image_naming) != std::string::npos ? version_of(image) : std::nullopt;
    if (found && (!oldest || found < oldest)) oldest = found;
  }
  if (!oldest)
    return {"version", program.name, true, "not visible to this account; it must be " + lowest + " or later"};
  const std::string seen = std::format("{}.{}", oldest->first, oldest->second);
  if (oldest >= program.lowest) return {"version", program.name, true, seen};
  return {"version", program.name, false,
          std::format("upgrade it from {} to {} or later, {}", seen, lowest, program.reason)};
}

void ClusterChecks::check(const Needs& needs) {
  // At once, since each watch takes a second.
  std::vector<std::future<Finding>> kinds;
  kinds.reserve(needs.types.size());
  for (const ResourceType& type : needs.types)
    kinds.push_back(std::async(std::launch::async, [&] { return kind(type); }));
  for (std::future<Finding>& each : kinds) report_(each.get());

  if (needs.store)
    for (const std::string& space : needs.store->kind == "SecretStore" ? needs.namespaces : std::set<std::string>{""})
      report_(store(*needs.store, space));
  for (const auto& [space, name] : needs.provider_configs) report_(provider_config(space, name));

  const std::string labelled = "?labelSelector=" + percent_encode("app.kubernetes.io/name=");
  const std::string container = "/spec/template/spec/containers/0/image";
  const std::array<Program, 3> programs{{{"Argo CD",
                                          {3, 2},
                                          "for the ApplicationSet's retry.refresh",
                                          "/apis/apps/v1/deployments" + labelled + "argocd-repo-server",
                                          container},
                                         {"provider-grafana",
                                          {2, 14},
                                          "for k6 and for teams' administrators",
                                          "/apis/pkg.crossplane.io/v1/providers",
                                          "/spec/package",
                                          "provider-grafana"},
                                         {"External Secrets",
                                          {2, 3},
                                          "or a Git Sync connection outlives its request",
                                          "/apis/apps/v1/deployments" + labelled + "external-secrets",
                                          container}}};
  for (const Program& program : programs) report_(version(program));
}

}  // namespace stackvend::doctor
