#include "tests/model/referee.hpp"

#include <algorithm>

namespace stackvend::test::model {
namespace {

const std::string kStackRequest = std::string("GrafanaCloudStackRequest/") + kSlug;

void require(bool holds, const std::string& rule, const Json& object) {
  if (!holds) throw Violation(rule + ": " + name_of(object));
}

std::string annotation(const Json& object, const char* key) { return object["metadata"]["annotations"].value(key, ""); }
std::string request_of(const Json& object) { return annotation(object, "stackvend/request"); }

bool is_armed(const Json& object) {
  const Json& spec = object["spec"];
  if (is_workload(object["kind"])) return false;
  return spec.contains("managementPolicies") ? spec["managementPolicies"][0] == "*"
                                             : spec.value("deletionPolicy", "") == "Delete";
}

bool any_live(const Cluster& cluster, const std::function<bool(const ObjectKey&, const std::string& request)>& test) {
  return std::ranges::any_of(cluster.view().objects,
                             [&](const auto& entry) { return test(entry.first, *entry.second.fact(Fact::Request)); });
}

std::string request_name(std::size_t dependant) {
  return dependant_kinds()[dependant].kind + "/" + dependant_kinds()[dependant].name;
}

bool accepted(const World& world, std::size_t dependant) {
  return std::ranges::any_of(world.last.requests, [&](const RequestStatus& request) {
    return request.id.kind == dependant_kinds()[dependant].kind && request.phase != Phase::Refused &&
           request.phase != Phase::Removing && request.phase != Phase::Removed;
  });
}

bool is_wanted(const Json& manifest, const Repository& repository) {
  const std::string name = name_of(manifest);
  if (request_of(manifest) == kStackRequest) {
    const bool dropped =
        manifest["kind"] == "RuleGroup" || (!repository.telemetry && name.ends_with("-telemetry-publisher"));
    return repository.has_stack && (!dropped || repository.slip != Slip::None);
  }
  for (std::size_t i = 0; i < repository.dependants.size(); ++i) {
    const DependantKind& kind = dependant_kinds()[i];
    if (request_of(manifest) != request_name(i) || !repository.dependants[i]) continue;
    return std::ranges::count(kind.variants[*repository.dependants[i]].unwanted, name) == 0;
  }
  return false;
}

}  // namespace

bool is_workload(const std::string& kind) {
  return kind == "RuleGroup" || kind == "Check" || kind == "CheckAlerts" || kind == "LoadTest" || kind == "Schedule";
}

void Referee::watch_pass(const Repository& repository, const World& world, const MemoryTree& before) {
  const auto note_presence = [&](const std::string& request, bool present, Slip slip) {
    if (!present) seen_absent_.insert(request);
    if (present && slip != Slip::Unparsable) seen_absent_.erase(request);
  };
  note_presence(kStackRequest, repository.has_stack, repository.slip);
  for (std::size_t i = 0; i < repository.dependants.size(); ++i)
    note_presence(request_name(i), repository.dependants[i].has_value(), repository.slip_of(i));
  follow_reviews(repository, world);
  for (const auto& [path, content] : world.last.changes) {
    if (!path.ends_with(".yaml")) continue;
    const MemoryTree& tree = content ? world.output : before;
    const Json& manifest = parsed_manifest(tree, tree.find(path)->id);
    armed_.erase(name_of(manifest));
    if (content)
      judge_manifest(manifest);
    else
      judge_withdrawal(manifest, repository, world);
  }
  // Once a removal has disarmed it, the next arming is judged by itself.
  if (reviews_ == 1 && armed_.empty()) armed_yet_ = false;
  if (reviews_ == 0 && !armed_.empty()) throw Violation("a manifest stays armed without Review 1: " + *armed_.begin());
}

void Referee::follow_reviews(const Repository& repository, const World& world) {
  latest_ = std::max(latest_, world.now);
  for (const RequestStatus& request : world.last.requests)
    if (request.id.kind == "GrafanaCloudStackRequest" && !request.uid.empty()) uid_ = request.uid;
  bool dependant_left = false;
  for (std::size_t i = 0; i < was_present_.size(); ++i) {
    const bool present = repository.dependants[i].has_value();
    dependant_left = dependant_left || (was_present_[i] && !present);
    // Only a dependant that was accepted can be removed.
    was_present_[i] = present && (was_present_[i] || accepted(world, i));
  }

  const bool authorized = !repository.policy_broken && repository.authorized_uid == uid_;
  const bool readable =
      repository.has_stack && (repository.slip == Slip::None || repository.slip == Slip::UnknownField ||
                               repository.slip == Slip::WrongReference);
  const bool asks = readable && repository.wants_deletion && latest_ >= repository.deadline();
  const bool hidden = repository.has_stack && repository.slip == Slip::Unparsable;
  // A request that is back before its deletion began has only taken Review 3 back.
  if (reviews_ == 3 && repository.has_stack && !released_) reviews_ = 2;
  // An emptied or unread file says nothing, so what the request last said stands.
  const bool silent = repository.slip == Slip::Emptied || repository.slip == Slip::Unread;
  if (!authorized || (repository.has_stack && !silent && (reviews_ == 3 ? !hidden : !asks))) {
    reviews_ = 0;
  } else if (reviews_ == 0 && asks) {
    reviews_ = 1;
    armed_yet_ = released_ = false;
  } else if (reviews_ == 1 && asks && !combined_ && armed_yet_ && world.cluster_reachable) {
    const bool in_source = std::ranges::count(was_present_, true) > 0;
    const bool in_cluster =
        any_live(world.cluster, [](const ObjectKey&, const std::string& request) { return request != kStackRequest; });
    const std::string stack = std::string("Stack/") + kSlug;
    const bool unprotected =
        world.cluster.has(stack) &&
        world.cluster.live(stack).value("/status/atProvider/deleteProtection"_json_pointer, true) == false;
    if (!in_source && !in_cluster && unprotected) reviews_ = 2;
  } else if (reviews_ == 2 && !repository.has_stack) {
    reviews_ = 3;
  }
  dependant_left_ = dependant_left;
}

void Referee::judge_manifest(const Json& manifest) {
  if (!is_armed(manifest)) return;
  if (!std::exchange(armed_yet_, true)) combined_ = dependant_left_;
  armed_.insert(name_of(manifest));
  if (annotation(manifest, "argocd.argoproj.io/sync-options") == "Prune=false,Delete=false") return;
  require(reviews_ == 3, "released for pruning without the three reviews", manifest);
  released_ = true;
  released_epochs_.insert(annotation(manifest, "stackvend/lifecycle-epoch"));
}

void Referee::judge_withdrawal(const Json& manifest, const Repository& repository, const World& world) {
  require(seen_absent_.contains(request_of(manifest)) || !is_wanted(manifest, repository),
          "a wanted child was withdrawn", manifest);
  require(!repository.policy_broken, "withdrawn while the policy is broken", manifest);
  require(!is_armed(manifest) || reviews_ == 3, "withdrawn armed without the three reviews", manifest);
  if (reviews_ == 3) withdrawn_after_reviews_.insert(name_of(manifest));
  if (manifest["kind"] == "ProviderConfig")
    require(!any_live(world.cluster,
                      [&](const ObjectKey& key, const std::string& request) {
                        return is_workload(key.kind) &&
                               (request == request_of(manifest) || request_of(manifest) == kStackRequest);
                      }),
            "a credential was withdrawn before its workloads were gone", manifest);
  if (manifest["kind"] == "Stack" && is_armed(manifest))
    require(!any_live(world.cluster, [](const ObjectKey& key, const std::string&) { return key.kind != "Stack"; }),
            "the Stack was not the last to go", manifest);
}

void Referee::watch_prune(const Json& live, bool accident) const {
  if (!is_armed(live)) return;
  require(released_epochs_.contains(annotation(live, "stackvend/lifecycle-epoch")), "pruned while armed", live);
  require(accident || withdrawn_after_reviews_.contains(name_of(live)), "deleted without the three reviews", live);
}

}  // namespace stackvend::test::model
