#include "render/engine/pass.hpp"

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/decide/output.hpp"
#include "render/engine/incremental/groups.hpp"
#include "render/engine/incremental/shards.hpp"

namespace stackvend {
namespace {

std::optional<Stop> check_binding(const Binding& bound, const Binding& wanted) {
  std::vector<std::string> differences;
  const auto compare = [&](const char* what, const std::string& was, const std::string& is) {
    if (was != is) differences.push_back(std::string(what) + " " + was + ", not " + is);
  };
  compare("the API group", bound.api_group, wanted.api_group);
  compare("the default namespace", bound.default_namespace, wanted.default_namespace);
  compare("the source branch", bound.source_branch, wanted.source_branch);
  const auto listed = [](const std::set<std::string>& names) {
    return names.empty() ? "(all)" : join({names.begin(), names.end()}, ",");
  };
  compare("the namespaces", listed(bound.namespaces), listed(wanted.namespaces));
  if (bound.cluster) compare("the cluster", *bound.cluster, *wanted.cluster);
  if (differences.empty()) return std::nullopt;
  return Stop{Stop::Cause::Rebind, "The output branch belongs to " + join(differences, "; and to ") + ".",
              " If the change is meant, run once with --rebind."};
}

// True if it was not the cached one.
bool load_policy(Cache::Contents& cache, const PassInput& input) {
  const std::string key = input.settings.api_group + " " + input.source.find("platform").value_or(Entry()).id +
                          (input.distrust ? to_string(*input.distrust) : "");
  if (cache.policy && key == cache.policy_key) return false;
  cache.policy.emplace(read_platform(input.source), input.settings.api_group, policy_sections());
  if (input.distrust) cache.policy->distrust(*input.distrust, authorization_section());
  cache.policy_key = key;
  return true;
}

// They are out of the cache while a pass runs, so that one that fails leaves nothing half done.
std::unique_ptr<Groups> take_groups(Cache::Contents& cache, const PassInput& input) {
  const RenderSettings& settings = input.settings;
  const std::string key = join({settings.api_group, settings.default_namespace, input.output ? "ledger" : "",
                                join({settings.namespaces.begin(), settings.namespaces.end()}, ",")},
                               " ");
  if (std::exchange(cache.settings_key, key) != key) cache.groups.reset();
  return cache.groups ? std::move(cache.groups) : std::make_unique<Groups>();
}

void note_unserved(const std::set<std::string>& foreign, const Shards& shards, PassResult& result) {
  std::vector<std::string> unserved;
  std::ranges::set_difference(foreign, shards.served, std::back_inserter(unserved));
  if (!unserved.empty())
    result.holds.push_back("The requests in " + join_some(unserved) + " wait for a shard that has their --namespace.");
}

}  // namespace

Cache::Cache() : contents_(std::make_unique<Contents>()) {}
Cache::~Cache() = default;

void Cache::acknowledge(const std::set<Identity>& except) {
  if (contents_->groups) contents_->groups->acknowledge(except);
}

PassResult run_pass(const PassInput& input) {
  const Ledger heading = input.output ? read_heading(*input.output) : Ledger();
  if (heading.stop) return {.stop = heading.stop};
  const RenderSettings& settings = input.settings;
  Binding binding{settings.api_group, settings.default_namespace, settings.source_branch, settings.cluster,
                  settings.namespaces};
  if (heading.binding && !binding.cluster) binding.cluster = heading.binding->cluster;
  if (heading.binding && !settings.rebind)
    if (std::optional<Stop> stop = check_binding(*heading.binding, binding)) return {.stop = std::move(stop)};
  const Shards shards = read_shards(input);
  if (shards.stop) return {.stop = shards.stop};

  Cache own;
  Cache::Contents& cache = (input.cache ? *input.cache : own).contents();
  std::unique_ptr<Groups> groups = take_groups(cache, input);
  const bool policy_changed = load_policy(cache, input);
  PassInput rebound = input;
  rebound.settings.cluster_is_new |=
      heading.binding && heading.binding->cluster && heading.binding->cluster != binding.cluster;
  if (std::optional<Stop> stop = groups->update(rebound, *cache.policy, policy_changed))
    return {.stop = std::move(stop)};
  PassResult result = groups->collect(input, *cache.policy);
  note_unserved(groups->foreign_namespaces(), shards, result);

  Output output(input.output);
  if (cache.policy->usable() || heading.binding) output.write(kBindingPath, encode_binding(binding));
  result.changes.merge(output.take());
  cache.groups = std::move(groups);
  return result;
}

}  // namespace stackvend
