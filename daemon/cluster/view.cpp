#include "daemon/cluster/view.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "daemon/support/log.hpp"

namespace stackvend::cluster {
namespace {

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::string resource_name(const ResourceType& type) { return type.plural + "." + type.group; }

ObjectKey key_of(const ResourceType& type, const PackedObject& object) {
  const auto [namespace_, name] = object.place();
  return {type.group, type.kind, std::string(namespace_), std::string(name)};
}

class Snapshot : public Observation {
 public:
  Lookup look(const ObjectKey& key) const override {
    const ObjectTable* table = table_of(key.group, key.kind);
    if (!table) return {.uninstalled = uninstalled.contains({key.group, key.kind})};
    const PackedObject* object = table->find(key);
    if (object == nullptr) return {Presence::Absent};
    return {Presence::Present, std::make_shared<const ObservedObject>(object->unpack())};
  }

  void for_each_labelled(const Visitor& visit) const override {
    for (const auto& [type, table] : tables)
      table->for_each([&](const PackedObject& object) {
        if (object.labelled()) visit(key_of(type, object));
      });
  }

  std::shared_ptr<const Observation> keep() const override { return std::make_shared<Snapshot>(*this); }

  std::optional<std::vector<ObjectKey>> changes_since(const Observation& kept) const override {
    const auto* earlier = dynamic_cast<const Snapshot*>(&kept);
    if (!earlier) return std::nullopt;
    std::vector<ObjectKey> changed;
    for (const auto& [type, table] : tables)
      if (const ObjectTable* was = earlier->table_of(type.group, type.kind))
        table->for_each_difference(*was, [&](const PackedObject& object) { changed.push_back(key_of(type, object)); });
    for (const auto& [one, other] : {std::pair(this, earlier), std::pair(earlier, this)}) {
      for (const auto& [type, table] : one->tables)
        if (!other->table_of(type.group, type.kind)) changed.push_back({.kind = type.kind});
      for (const auto& [group, kind] : one->uninstalled)
        if (!other->uninstalled.contains({group, kind})) changed.push_back({.kind = kind});
    }
    return changed;
  }

  const ObjectTable* table_of(const std::string& group, const std::string& kind) const {
    const auto found = std::ranges::find_if(
        tables, [&](const auto& entry) { return entry.first.kind == kind && entry.first.group == group; });
    return found == tables.end() ? nullptr : found->second.get();
  }

  std::vector<std::pair<ResourceType, std::shared_ptr<const ObjectTable>>> tables;
  std::set<std::pair<std::string, std::string>> uninstalled;  // by group and kind
};

std::string summary_of(const std::vector<TypeHealth>& types) {
  const auto first = std::ranges::find(types, false, &TypeHealth::current);
  if (first == types.end()) return "";
  return std::format("{} of {} kinds cannot be observed; {}: {}",
                     std::ranges::count(types, false, &TypeHealth::current), types.size(), resource_name(first->type),
                     first->problem);
}

}  // namespace

bool View::add(const ResourceType& type) {
  const std::scoped_lock lock(mutex_);
  return types_.try_emplace(type).second;
}

void View::identified(const std::string& cluster_uid) {
  std::unique_lock lock(mutex_);
  const bool changed = std::exchange(cluster_uid_, cluster_uid) != cluster_uid;
  if (changed) snapshot_.reset();
  identity_attempted_ = true;
  attempted_.notify_all();
  lock.unlock();
  if (changed) announce_change();
}

void View::unidentified(const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  identity_problem_ = problem;
  identity_attempted_ = true;
  attempted_.notify_all();
}

void View::publish(const ResourceType& type, const std::string& cluster_uid, const ObjectTable& objects) {
  TypeState next{std::make_shared<const ObjectTable>(objects), cluster_uid, true, now(), "read from another cluster"};
  std::unique_lock lock(mutex_);
  const TypeState before = std::exchange(types_.at(type), std::move(next));
  snapshot_.reset();
  attempted_.notify_all();
  lock.unlock();
  if (before.attempted && !before.objects) log::info("observing a kind again", {{"kind", resource_name(type)}});
  announce_change();
}

void View::heard_from(const ResourceType& type) {
  const std::scoped_lock lock(mutex_);
  types_.at(type).last_contact = now();
}

void View::lose(const ResourceType& type, const std::string& problem) { lose(type, problem, false); }

void View::lack(const ResourceType& type) { lose(type, missing_crd(type), true); }

void View::need(const std::set<ResourceType>& types) {
  const std::scoped_lock lock(mutex_);
  for (auto& [type, state] : types_) state.needed = types.contains(type);
}

void View::lose(const ResourceType& type, const std::string& problem, bool uninstalled) {
  std::unique_lock lock(mutex_);
  TypeState& state = types_.at(type);
  const TypeState before = std::exchange(state, {.attempted = true,
                                                 .last_contact = state.last_contact,
                                                 .problem = problem,
                                                 .uninstalled = uninstalled,
                                                 .needed = state.needed});
  const bool changed = before.objects || before.uninstalled != uninstalled;
  if (changed) snapshot_.reset();
  attempted_.notify_all();
  lock.unlock();
  if (before.problem != problem)
    log::warning("cannot observe a kind", {{"kind", resource_name(type)}, {"problem", problem}});
  if (changed) announce_change();
}

void View::await_first_attempts(const Patience& patience) {
  std::unique_lock lock(mutex_);
  attempted_.wait_for(lock, patience.stop, patience.time, [&] {
    return std::ranges::all_of(types_, [](const auto& entry) { return entry.second.attempted; });
  });
}

std::optional<std::string> View::await_cluster_uid(const Patience& patience) {
  std::unique_lock lock(mutex_);
  attempted_.wait_for(lock, patience.stop, patience.time, [&] { return identity_attempted_; });
  return cluster_uid_;
}

std::shared_ptr<const Observation> View::snapshot() const {
  const std::scoped_lock lock(mutex_);
  if (auto same = snapshot_.lock()) return same;
  auto snapshot = std::make_shared<Snapshot>();
  for (const auto& [type, state] : types_) {
    if (current(state)) snapshot->tables.emplace_back(type, state.objects);
    if (state.uninstalled) snapshot->uninstalled.emplace(type.group, type.kind);
  }
  snapshot_ = snapshot;
  return snapshot;
}

ClusterHealth View::health() const {
  ClusterHealth health;
  const std::scoped_lock lock(mutex_);
  for (const auto& [type, state] : types_) {
    if (state.uninstalled && !state.needed) continue;
    const bool known = current(state);
    health.types.push_back(
        {type, known, known ? state.objects->size() : 0, state.last_contact, known ? "" : state.problem});
    if (state.last_contact)
      health.last_contact = std::min(health.last_contact.value_or(Time::max()), *state.last_contact);
  }
  health.problem = cluster_uid_ ? summary_of(health.types) : "the cluster cannot be identified: " + identity_problem_;
  return health;
}

void View::on_change(std::function<void()> callback) {
  const std::scoped_lock lock(callback_mutex_);
  callback_ = std::move(callback);
}

void View::announce_change() {
  const std::scoped_lock lock(callback_mutex_);
  if (callback_) callback_();
}

}  // namespace stackvend::cluster
