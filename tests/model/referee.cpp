#include "tests/model/referee.hpp"

#include "render/provider/outside_type.hpp"

#include <absl/strings/str_replace.h>
#include <algorithm>

namespace stackvend::test::model {
namespace {

void require(bool holds, const std::string& rule, const Json& object) {
  if (!holds) throw Violation(rule + ": " + name_of(object));
}

std::string annotation(const Json& object, const char* key) { return object["metadata"]["annotations"].value(key, ""); }
std::string request_of(const Json& object) { return annotation(object, "stackvend/request"); }

bool is_armed(const Json& object) {
  const Json& spec = object["spec"];
  if (is_workload(object) || matches(text_at(object, "/apiVersion"), R"(\.o\.)")) return false;
  return spec.contains("managementPolicies") ? spec["managementPolicies"][0] == "*"
                                             : spec.value("deletionPolicy", "") == "Delete";
}

bool belongs_to(const std::string& slug, const std::string& request) {
  return request.find("/" + slug) != std::string::npos;
}

bool any_live(const Cluster& cluster, const std::string& slug,
              const std::function<bool(const ObjectKey&, const std::string& request)>& test) {
  return std::ranges::any_of(cluster.view().objects, [&](const auto& entry) {
    const std::string request = entry.second.fact(Fact::Request).value_or("");
    return belongs_to(slug, request) && test(entry.first, request);
  });
}

// Of the last pass, the manifests of this slug's requests that were written or withdrawn.
void for_each_change(const std::string& slug, const World& world, const MemoryTree& before,
                     const std::function<void(const Json& manifest, bool withdrawn)>& visit) {
  for (const auto& [path, content] : world.last.changes) {
    if (!path.ends_with(".yaml")) continue;
    const MemoryTree& tree = content ? world.output : before;
    const Json& manifest = parsed_manifest(tree, tree.find(path)->id);
    if (belongs_to(slug, request_of(manifest))) visit(manifest, !content);
  }
}

bool accepted(const World& world, const Tenant& tenant, std::size_t dependant) {
  return std::ranges::any_of(world.last.requests, [&](const RequestStatus& request) {
    return tenant.owns(request) && request.id.kind == dependant_kinds()[dependant].kind &&
           request.phase != Phase::Refused && request.phase != Phase::Removing && request.phase != Phase::Removed;
  });
}

bool is_wanted(const Json& manifest, const Tenant& tenant) {
  const std::string name = absl::StrReplaceAll(name_of(manifest), {{tenant.slug, "@"}});
  if (request_of(manifest) == tenant.stack_request()) {
    const bool dropped =
        manifest["kind"] == "RuleGroup" || (!tenant.telemetry && name.ends_with("-telemetry-publisher"));
    return tenant.has_stack && (!dropped || tenant.slip != Slip::None);
  }
  for (std::size_t i = 0; i < tenant.dependants.size(); ++i) {
    if (request_of(manifest) != tenant.request(i) || !tenant.dependants[i]) continue;
    return std::ranges::count(dependant_kinds()[i].variants[*tenant.dependants[i]].unwanted, name) == 0;
  }
  return false;
}

// The live PushSecret sends the Secret of another token, which is published.
bool is_succeeded(const Json& token, const Tenant& tenant, const World& world) {
  const std::string push = "PushSecret/" + tenant.slug + "-credentials", name = token["metadata"]["name"];
  if (token["kind"] == "PrivateDataSourceConnectNetworkToken")
    return std::ranges::any_of(world.output.ids(),
                               [&](const auto& file) { return file.first.find(series_of(name)) != std::string::npos; });
  if (token["kind"] != "StackServiceAccountRotatingToken" || !world.cluster.has(push)) return false;
  const Json& pushed = world.cluster.live(push).at("/spec/selector/secret/name"_json_pointer);
  const FileMap ids = world.output.ids();
  return std::ranges::any_of(ids, [&](const auto& file) {
    return file.first.find("/stackserviceaccountrotatingtoken-") != std::string::npos &&
           yaml(world.output.read({.id = file.second})).at("/spec/writeConnectionSecretToRef/name"_json_pointer) ==
               pushed;
  });
}

}  // namespace

bool is_workload(const std::string& kind, const std::string& name) {
  return kind == "Check" || kind == "CheckAlerts" || kind == "LoadTest" || name.ends_with("-expiry-warning") ||
         name.ends_with("-load-schedule-s");
}

void Referee::watch_pass(const Repository& repository, const World& world, const MemoryTree& before) {
  const Tenant& tenant = *std::ranges::find(repository.tenants, slug_, &Tenant::slug);
  const auto note_presence = [&](const std::string& request, bool present, Slip slip) {
    if (!present) seen_absent_.insert(request);
    if (present && slip != Slip::Unparsable) seen_absent_.erase(request);
  };
  note_presence(tenant.stack_request(), tenant.has_stack, tenant.slip);
  for (std::size_t i = 0; i < tenant.dependants.size(); ++i)
    note_presence(tenant.request(i), tenant.dependants[i].has_value(), tenant.slip_of(i));
  follow_reviews(tenant, repository.policy_broken, world);
  for_each_change(slug_, world, before, [&](const Json& manifest, bool withdrawn) {
    armed_.erase(name_of(manifest));
    require(!withdrawn || !repository.policy_broken, "withdrawn while the policy is broken", manifest);
    withdrawn ? judge_withdrawal(manifest, tenant, world) : judge_manifest(manifest);
  });
  // Once a removal has disarmed it, the next arming is judged by itself.
  if (reviews_ == 1 && armed_.empty()) armed_yet_ = false;
  if (reviews_ == 0 && !armed_.empty()) throw Violation("a manifest stays armed without Review 1: " + *armed_.begin());
}

void Referee::follow_reviews(const Tenant& tenant, bool policy_broken, const World& world) {
  latest_ = std::max(latest_, world.now);
  for (const RequestStatus& request : world.last.requests)
    if (request.id.kind == "GrafanaCloudStackRequest" && tenant.owns(request) && !request.uid.empty())
      uid_ = request.uid;
  bool dependant_left = false;
  for (std::size_t i = 0; i < was_present_.size(); ++i) {
    const bool present = tenant.dependants[i].has_value();
    dependant_left = dependant_left || (was_present_[i] && !present);
    // Only a dependant that was accepted can be removed.
    was_present_[i] = present && (was_present_[i] || accepted(world, tenant, i));
  }

  const bool authorized = !policy_broken && tenant.authorized_uid == uid_;
  const bool readable = tenant.has_stack && (tenant.slip == Slip::None || tenant.slip == Slip::UnknownField ||
                                             tenant.slip == Slip::WrongReference);
  const bool asks = readable && tenant.wants_deletion && latest_ >= tenant.deadline();
  const bool hidden = tenant.has_stack && tenant.slip == Slip::Unparsable;
  // A request that is back before its deletion began has only taken Review 3 back.
  if (reviews_ == 3 && tenant.has_stack && !released_) reviews_ = 2;
  // An emptied or unread file says nothing, so what the request last said stands.
  const bool silent = tenant.slip == Slip::Emptied || tenant.slip == Slip::Unread;
  if (!authorized || (tenant.has_stack && !silent && (reviews_ == 3 ? !hidden : !asks))) {
    reviews_ = 0;
  } else if (reviews_ == 0 && asks) {
    reviews_ = 1;
    armed_yet_ = released_ = false;
  } else if (reviews_ == 1 && asks && !combined_ && armed_yet_ && world.cluster_reachable) {
    const bool in_source = std::ranges::count(was_present_, true) > 0;
    const bool in_cluster = any_live(world.cluster, slug_, [&](const ObjectKey&, const std::string& request) {
      return request != tenant.stack_request();
    });
    const std::string stack = "Stack/" + slug_;
    const bool unprotected =
        world.cluster.has(stack) &&
        world.cluster.live(stack).value("/status/atProvider/deleteProtection"_json_pointer, true) == false;
    if (!in_source && !in_cluster && unprotected) reviews_ = 2;
  } else if (reviews_ == 2 && !tenant.has_stack) {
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

void Referee::judge_withdrawal(const Json& manifest, const Tenant& tenant, const World& world) {
  if (!seen_absent_.contains(request_of(manifest)) && is_wanted(manifest, tenant)) {
    require(is_succeeded(manifest, tenant, world), "a wanted child was withdrawn", manifest);
    ++retired_tokens_;
  }
  require(!is_armed(manifest) || reviews_ == 3, "withdrawn armed without the three reviews", manifest);
  if (reviews_ == 3) withdrawn_after_reviews_.insert(name_of(manifest));
  if (manifest["kind"] == "ProviderConfig")
    require(!any_live(world.cluster, slug_,
                      [&](const ObjectKey& key, const std::string& request) {
                        return is_workload(key.kind, key.name) &&
                               (request == request_of(manifest) || request_of(manifest) == tenant.stack_request());
                      }),
            "a credential was withdrawn before its workloads were gone", manifest);
  if (manifest["kind"] == "Stack" && is_armed(manifest))
    require(
        !any_live(world.cluster, slug_, [](const ObjectKey& key, const std::string&) { return key.kind != "Stack"; }),
        "the Stack was not the last to go", manifest);
}

void Referee::watch_prune(const Json& live, bool accident) const {
  if (!belongs_to(slug_, request_of(live)) || !is_armed(live)) return;
  require(released_epochs_.contains(annotation(live, "stackvend/lifecycle-epoch")), "pruned while armed", live);
  require(accident || withdrawn_after_reviews_.contains(name_of(live)), "deleted without the three reviews", live);
}

void LadderReferee::watch_pass(const Repository& repository, const World& world, const MemoryTree& before) {
  if (!repository.ladder.present || repository.ladder.slip != Slip::Unparsable)
    seen_absent_ = !repository.ladder.present;
  for_each_change(kLadder, world, before, [&](const Json& manifest, bool withdrawn) {
    require(!is_armed(manifest), "a rung is armed", manifest);
    require(!withdrawn || (seen_absent_ && !repository.policy_broken), "a rung's child was withdrawn", manifest);
  });
}

}  // namespace stackvend::test::model
