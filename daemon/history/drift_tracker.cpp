#include "daemon/history/drift_tracker.hpp"

#include <algorithm>
#include <format>

#include "daemon/history/pass_products.hpp"
#include "daemon/support/log.hpp"
#include "render/engine/group/links.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

using store::DriftKind;

// As kubectl takes it: "Stack.cloud.grafana.m.crossplane.io team/orders".
std::string subject_of(const ObjectKey& key) {
  return std::format("{}.{} {}/{}", key.kind, key.group, key.namespace_, key.name);
}

ObjectKey key_of(const std::string& subject) {
  const std::size_t dot = subject.find('.');
  const std::size_t space = subject.find(' ', dot);
  const std::size_t slash = subject.find('/', space);
  return {.group = subject.substr(dot + 1, space - dot - 1),
          .kind = subject.substr(0, dot),
          .namespace_ = subject.substr(space + 1, slash - space - 1),
          .name = subject.substr(slash + 1)};
}

std::string unapplied_detail(const ChildStatus& child, Time since) {
  const std::string what = child.differs_at ? "differs from its manifest at " + *child.differs_at
                                            : "is published, but absent from the cluster";
  return std::format("{} {} {}; not applied since {}. {}", child.key.kind, child.key.name, what, format_time(since),
                     child.path.empty() ? "Look at the ExternalSecret that makes it."
                                        : "Look at the sync status of its Argo CD Application.");
}

std::string provider_detail(const ChildStatus& child) {
  return std::format(
      "{} {} reports {}, so the provider cannot put Grafana's state back. The cause is in that "
      "object's conditions (kubectl describe).",
      child.key.kind, child.key.name,
      child.health == ChildHealth::Failing ? child.detail() : "Synced=False while it is being deleted");
}

std::string stray_detail(const ObjectKey& key) {
  return std::format(
      "{} {} has stackvend's label, but no request owns it. Remove the label or the object; deleting "
      "it may delete what it manages in Grafana Cloud.",
      key.kind, key.name);
}

}  // namespace

DriftTracker::DriftTracker(store::Store& store, std::chrono::seconds grace, RenderSettings settings)
    : store_(store), grace_(grace), settings_(std::move(settings)) {
  const store::Snapshot snapshot = store_.read(store::Reader::Daemon);
  unapplied_ = snapshot.unapplied();
  for (const DriftKind kind : {DriftKind::Unapplied, DriftKind::Provider, DriftKind::Stray}) {
    Open& open = open_[kind];
    for (const store::StoredDrift& stored : snapshot.drift({.kind = kind, .open = true, .limit = std::nullopt}))
      open.emplace(stored.drift.subject, stored.drift);
  }
  for (const store::ObjectType& type : snapshot.stray_kinds())
    stray_types_.insert({type.group, type.version, type.kind, type.plural});
  known_types_ = stray_types_;
}

DriftTracker::Children DriftTracker::children_of(const RequestStatus& request) const {
  Children children{request.id};
  children.owned.reserve(request.children.size());
  for (const ChildStatus& child : request.children) {
    children.owned.push_back(link_of(child.key));
    if (is_suspect(child)) children.suspects.push_back(child);
  }
  return children;
}

void DriftTracker::update(const PassResult& result, std::vector<Children> children, const Observation& observed,
                          Time now) {
  known_types_.insert(result.types_in_use.begin(), result.types_in_use.end());
  if (take_in(result.gone, std::move(children))) {
    scanned_.reset();
    all_owned_.clear();
    for (const auto& [request, owned] : owned_) all_owned_.insert(all_owned_.end(), owned.begin(), owned.end());
    std::ranges::sort(all_owned_);
  }
  update_unapplied(now);
  update_provider(now);
  update_strays(observed, now);
  save_stray_types();
}

bool DriftTracker::take_in(const std::optional<std::vector<Identity>>& gone, std::vector<Children> children) {
  bool owners_changed = !gone || !gone->empty();
  if (gone) {
    for (const Identity& id : *gone) {
      owned_.erase(id);
      suspects_.erase(id);
    }
  } else {
    owned_.clear();
    suspects_.clear();
  }
  for (auto& [request, owned, suspects] : children) {
    owners_changed |= owned_[request] != owned;
    owned_[request] = std::move(owned);
    suspects_.erase(request);
    if (!suspects.empty()) suspects_.emplace(request, std::move(suspects));
  }
  return owners_changed;
}

bool DriftTracker::is_suspect(const ChildStatus& child) const {
  if (child.health != ChildHealth::Unknown)
    return child.health == ChildHealth::NotApplied || child.differs_at || child.out_of_sync;
  const std::string subject = subject_of(child.key);
  return unapplied_.contains(subject) || open_.at(DriftKind::Unapplied).contains(subject) ||
         open_.at(DriftKind::Provider).contains(subject);
}

void DriftTracker::update_unapplied(Time now) {
  store::Unapplied waiting;
  Open next;
  wake_at_.reset();
  for (const auto& [request, children] : suspects_) {
    for (const ChildStatus& child : children) {
      const bool unknown = child.health == ChildHealth::Unknown;
      const bool unapplied = child.health == ChildHealth::NotApplied || child.differs_at;
      if (!child.published() || !(unapplied || (unknown && !unapplied_.empty()))) continue;
      const std::string subject = subject_of(child.key);
      const auto before = unapplied_.find(subject);
      if (unknown) {
        if (before != unapplied_.end()) waiting.insert(*before);
        keep_if_open(DriftKind::Unapplied, subject, next);
        continue;
      }
      const Time since = before == unapplied_.end() ? now : std::min(before->second, now);
      waiting.emplace(subject, since);
      // A longer grace after a restart closes nothing.
      if (now >= since + grace_ || open_[DriftKind::Unapplied].contains(subject))
        next[subject] = {DriftKind::Unapplied, subject, unapplied_detail(child, since), stored_id(request)};
      else
        wake_at_ = std::min(wake_at_.value_or(Time::max()), since + grace_);
    }
  }
  save(DriftKind::Unapplied, std::move(next), now);
  if (waiting == unapplied_) return;
  store_.set_unapplied(waiting);
  unapplied_ = std::move(waiting);
}

void DriftTracker::update_provider(Time now) {
  const bool any_open = !open_[DriftKind::Provider].empty();
  Open next;
  for (const auto& [request, children] : suspects_) {
    for (const ChildStatus& child : children) {
      // A child that may be unsynced, as it looks for what need not exist, is neither of these.
      const bool troubled = child.health == ChildHealth::Failing || child.health == ChildHealth::Terminating;
      if (child.out_of_sync && troubled) {
        const std::string subject = subject_of(child.key);
        next[subject] = {DriftKind::Provider, subject, provider_detail(child), stored_id(request)};
      } else if (any_open && child.health == ChildHealth::Unknown) {
        keep_if_open(DriftKind::Provider, subject_of(child.key), next);
      }
    }
  }
  save(DriftKind::Provider, std::move(next), now);
}

void DriftTracker::update_strays(const Observation& observed, Time now) {
  auto changed = scanned_ ? observed.changes_since(*scanned_) : std::nullopt;
  if (changed && std::ranges::any_of(*changed, [](const ObjectKey& key) { return key.name.empty(); })) changed.reset();
  Open next = changed ? open_[DriftKind::Stray] : Open();
  const auto add_if_stray = [&](const ObjectKey& key) {
    if (!settings_.serves(key.namespace_) || std::ranges::binary_search(all_owned_, link_of(key))) return;
    const std::string subject = subject_of(key);
    next[subject] = {DriftKind::Stray, subject, stray_detail(key)};
  };
  if (changed) {
    for (const ObjectKey& key : *changed) {
      next.erase(subject_of(key));
      if (const Lookup seen = observed.look(key); seen.present() && seen.object->labelled) add_if_stray(key);
    }
  } else {
    observed.for_each_labelled(add_if_stray);
  }
  for (const auto& [subject, drift] : open_[DriftKind::Stray])
    if (observed.look(key_of(subject)).presence == Presence::Unknown) next.emplace(subject, drift);
  save(DriftKind::Stray, std::move(next), now);
  scanned_ = observed.keep();
}

void DriftTracker::keep_if_open(DriftKind kind, const std::string& subject, Open& next) {
  const Open& open = open_[kind];
  if (const auto found = open.find(subject); found != open.end()) next.insert(*found);
}

void DriftTracker::save(DriftKind kind, Open next, Time now) {
  Open& open = open_[kind];
  if (next == open) return;
  std::vector<store::Drift> all;
  all.reserve(next.size());
  for (const auto& [subject, drift] : next) all.push_back(drift);
  store_.set_drift(kind, all, now);
  const auto is_new = [&](const store::Drift& drift) { return !open.contains(drift.subject); };
  if (const auto first = std::ranges::find_if(all, is_new); first != all.end())
    log::warning("drift opened", {{"kind", std::string(store::to_string(kind))},
                                  {"objects", std::to_string(std::ranges::count_if(all, is_new))},
                                  {"first", first->subject}});
  open = std::move(next);
}

void DriftTracker::save_stray_types() {
  std::set<std::pair<std::string, std::string>> kinds;
  for (const auto& [subject, drift] : open_[DriftKind::Stray]) {
    const ObjectKey key = key_of(subject);
    kinds.emplace(key.group, key.kind);
  }
  std::set<ResourceType> types;
  std::vector<store::ObjectType> stored;
  for (const ResourceType& type : known_types_) {
    if (!kinds.contains({type.group, type.kind})) continue;
    types.insert(type);
    stored.push_back({type.group, type.version, type.kind, type.plural});
  }
  if (types == stray_types_) return;
  store_.set_stray_kinds(stored);
  stray_types_ = std::move(types);
}

}  // namespace stackvend
