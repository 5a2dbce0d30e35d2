#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "render/engine/pass.hpp"
#include "render/plan/plan.hpp"
#include "tests/support/cluster.hpp"

namespace stackvend::test {

// A requests repository, its output branch and a simulated cluster. It starts with a small policy in
// platform/policy.yaml. YAML arguments are fragments, such as "{sso: {mode: enforced}}".
class World {
 public:
  World();

  // Merge-patches the spec in platform/policy.yaml; null removes a key.
  void policy(const std::string& patch);
  // Writes enabled/<name>/request.yaml.
  void request(const std::string& kind, const std::string& name, const std::string& spec,
               const std::string& in_namespace = "grafana-vending");
  // A valid development stack, with `patch` merged into its spec.
  void stack(const std::string& slug, const std::string& patch = "{}");
  void remove(const std::string& name) { files.erase("enabled/" + name + "/request.yaml"); }
  // Adds the platform's half of Review 1, as status prints it.
  void authorize(const std::string& name);

  // One pass, published. Returns whether it made a commit.
  bool pass();
  // Passes until one changes nothing; the cluster stands still.
  void publish();
  // Argo CD syncs, ten seconds go by, the controllers run, and the result is published.
  void step();
  // Steps until nothing moves.
  void settle();

  // Of the last pass. `name` may be "Kind/name" where the name alone is ambiguous.
  const RequestStatus& status(const std::string& name) const;
  std::string stage(const std::string& name) const { return std::string(to_string(status(name).decommission.stage)); }
  // Its objects "status" and "decommission", as the API gives them.
  Json shown(const std::string& name) const { return as_json(status(name)).at("status"); }
  Json decommission(const std::string& name) const { return as_json(status(name)).at("decommission"); }
  // "Code field" of each error, or each warning.
  std::vector<std::string> errors() const { return codes(Severity::Error); }
  std::vector<std::string> warnings() const { return codes(Severity::Warning); }

  // The YAML files under manifests/.
  FileMap manifests() const;
  // By "Kind/name"; null if it is not published.
  Json manifest(const std::string& object) const;
  Json for_provider(const std::string& object) const { return manifest(object).at("spec").at("forProvider"); }

  FileMap files;
  MemoryTree output;
  Cluster cluster;
  bool cluster_reachable = true;
  Time now = *parse_time("2030-01-01T00:00:00Z");
  RenderSettings settings;
  std::unique_ptr<Cache> cache = std::make_unique<Cache>();
  PassResult last;          // with every request
  std::size_t decided = 0;  // how many of them the last pass decided again
  // Throws if a pass differs from one that starts from nothing and decides all requests together.
  bool compares_with_undivided = std::getenv("STACKVEND_COMPARE_PASSES") != nullptr;
  // Throws if a plan of the pass differs with what the plans before it have cached.
  bool compares_plans = false;
  std::size_t fewest_divided = 2;  // so that the tests' small directories stand for large ones
  int commits = 0;

 private:
  std::vector<std::string> codes(Severity severity) const;

  MemoryTree decided_source_;
  std::unique_ptr<PlanCache> plan_cache_ = std::make_unique<PlanCache>();
};

using Strings = std::vector<std::string>;

Json yaml(const std::string& text);
std::string request_text(const std::string& kind, const std::string& name, const Json& spec,
                         const std::string& in_namespace = "grafana-vending");
Json stack_spec(const std::string& slug, const std::string& patch = "{}");

// The files of a folder, each with `prefix` before its name. Empty if the folder is missing.
FileMap files_in(const std::filesystem::path& path, const std::string& prefix);
// The same, of a folder under the shared test data (STACKVEND_SHARED).
FileMap shared_files(const std::string& folder, const std::string& prefix);

}  // namespace stackvend::test
