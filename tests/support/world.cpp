#include "tests/support/world.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "tests/support/pass_log.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kPolicyPath = "platform/policy.yaml";
constexpr const char* kPolicy = R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  maximumTokenLifetime: 720h
  organizations:
    - {name: acme, providerConfigName: acmeorg, allowedRegions: [prod-eu-west-0, prod-us-east-0], allowedUsages: [development, production]}
  incidentProfiles:
    - {name: relay, url: "https://relay.example.org", authorizationSecretRef: {name: relay-token, key: header}}
  expiryPolicies:
    - {usage: development, warningBefore: 24h, warningFolderUID: vending-home-folder}
)";

}  // namespace

Json yaml(const std::string& text) {
  const PlainDocuments parsed = parse_yaml(text, "fragment");
  if (!parsed.errors.empty()) throw std::invalid_argument(to_string(parsed.errors.front()));
  return parsed.documents.at(0);
}

std::string request_text(const std::string& kind, const std::string& name, const Json& spec,
                         const std::string& in_namespace) {
  return emit_yaml({{"apiVersion", "platform.example.org/v1beta1"},
                    {"kind", kind},
                    {"metadata", {{"name", name}, {"namespace", in_namespace}}},
                    {"spec", spec}});
}

Json stack_spec(const std::string& slug, const std::string& patch) {
  Json spec = {{"slug", slug},
               {"displayName", "Test stack"},
               {"region", "prod-eu-west-0"},
               {"usage", "development"},
               {"organization", "acme"}};
  spec.merge_patch(yaml(patch));
  return spec;
}

FileMap files_in(const std::filesystem::path& path, const std::string& prefix) {
  FileMap files;
  if (!std::filesystem::is_directory(path)) return files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    std::ostringstream content;
    content << std::ifstream(entry.path()).rdbuf();
    files[prefix + entry.path().filename().string()] = content.str();
  }
  return files;
}

FileMap shared_files(const std::string& folder, const std::string& prefix) {
  const char* given = std::getenv("STACKVEND_SHARED");
  return files_in(std::filesystem::path(given ? given : STACKVEND_SOURCE_DIR "/../shared") / folder, prefix);
}

World::World() : files{{kPolicyPath, kPolicy}, {"enabled/README.md", "Requests go here.\n"}} {}

void World::policy(const std::string& patch) {
  Json document = yaml(files.at(kPolicyPath));
  document["spec"].merge_patch(yaml(patch));
  files[kPolicyPath] = emit_yaml(document);
}

void World::request(const std::string& kind, const std::string& name, const std::string& spec,
                    const std::string& in_namespace) {
  files["enabled/" + name + "/request.yaml"] = request_text(kind, name, yaml(spec), in_namespace);
}

void World::stack(const std::string& slug, const std::string& patch) {
  files["enabled/" + slug + "/request.yaml"] = request_text("GrafanaCloudStackRequest", slug, stack_spec(slug, patch));
}

void World::authorize(const std::string& name) {
  files["platform/delete-" + status(name).id.name + ".yaml"] =
      "apiVersion: platform.example.org/v1beta1\nkind: GrafanaVendingConfig\nspec:\n  deletionAuthorizations:\n    " +
      authorization_entry(*status(name).decommission.authorization) + "\n";
}

namespace {

void add_unchanged(PassResult& result, std::vector<RequestStatus> before) {
  std::set<Identity> replaced(result.gone->begin(), result.gone->end());
  for (const RequestStatus& status : result.requests) replaced.insert(status.id);
  for (RequestStatus& status : before)
    if (!replaced.contains(status.id)) result.requests.push_back(std::move(status));
  std::ranges::sort(result.requests, {}, &RequestStatus::id);
}

void require_same(const Json& incremental, const Json& from_scratch) {
  if (const Json difference = Json::diff(incremental, from_scratch); !difference.empty())
    throw std::logic_error("it differs from scratch: " + difference.dump().substr(0, 2000));
}

}  // namespace

bool World::pass() {
  const MemoryTree source(files);
  const Observation unknown;
  PassInput input{.source = source,
                  .source_commit = source.root().id,
                  .output = &output,
                  .output_commit = std::to_string(commits),
                  .settings = settings,
                  .observed = cluster_reachable ? cluster.view() : unknown,
                  .now = now,
                  .cache = cache.get(),
                  .fewest_divided = fewest_divided};
  PassResult result = run_pass(input);
  decided = result.requests.size();
  if (result.gone) add_unchanged(result, std::move(last.requests));
  if (result.stop) cache = std::make_unique<Cache>();  // as `last` loses its requests
  cache->acknowledge();
  last = std::move(result);
  log_pass(input, last, &decided_source_);
  if (compares_plans)
    require_same(whole(make_plan(input, &decided_source_, plan_cache_.get())),
                 whole(make_plan(input, &decided_source_)));
  decided_source_ = source;
  if (compares_with_undivided) {
    input.cache = nullptr;
    input.undivided = true;
    require_same(whole(last), whole(run_pass(input)));
  }
  if (last.changes.empty()) return false;
  output = output.with(last.changes);
  ++commits;
  return true;
}

void World::publish() {
  for (int passes = 0; pass(); ++passes)
    if (passes > 10) throw std::logic_error("passes do not come to rest");
}

void World::step() {
  cluster.sync(output, now);
  now += std::chrono::seconds(10);
  cluster.run_controllers(now);
  publish();
}

void World::settle() {
  publish();
  for (int steps = 0; steps < 40; ++steps) {
    const int commits_before = commits;
    const std::size_t objects_before = cluster.size();
    step();
    // An object that External Secrets has just made is not yet reconciled, and causes no commit.
    if (commits == commits_before && cluster.size() <= objects_before) return;
  }
  throw std::logic_error("the world does not settle");
}

const RequestStatus& World::status(const std::string& name) const {
  for (const RequestStatus& request : last.requests)
    if (request.id.name == name || request.id.kind + "/" + request.id.name == name) return request;
  throw std::out_of_range("no status for " + name + "; errors: " + join(errors(), ", "));
}

std::vector<std::string> World::codes(Severity severity) const {
  std::vector<std::string> found;
  for (const Diagnostic& diagnostic : last.diagnostics)
    if (diagnostic.severity == severity)
      found.push_back(diagnostic.code + (diagnostic.field.empty() ? "" : " " + diagnostic.field));
  return found;
}

FileMap World::manifests() const {
  FileMap all = output.files();
  std::erase_if(
      all, [](const auto& file) { return !file.first.starts_with("manifests/") || !file.first.ends_with(".yaml"); });
  return all;
}

Json World::manifest(const std::string& object) const {
  const std::size_t slash = object.find('/');
  const std::string ending = "/" + lower_case(object.substr(0, slash)) + "-" + object.substr(slash + 1) + ".yaml";
  for (const auto& [path, id] : output.ids())
    if (path.ends_with(ending)) return yaml(output.read({.id = id}));
  return nullptr;
}

}  // namespace stackvend::test
