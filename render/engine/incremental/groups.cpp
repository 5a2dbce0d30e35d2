#include "render/engine/incremental/groups.hpp"

#include <unordered_set>

#include "render/base/jobs.hpp"
#include "render/base/vectors.hpp"

namespace stackvend {
namespace {

// Their results are in memory together, and the cores wait for the last of them.
constexpr std::size_t kGroupsAtOnce = 500;

// Disjoint sets of indexes.
class Partition {
 public:
  std::size_t add() { return parents_.emplace_back(parents_.size()); }
  std::size_t root(std::size_t index) {
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
  }
  void join(std::size_t one, std::size_t other) { parents_[root(one)] = root(other); }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace

std::optional<Stop> Groups::update(const PassInput& input, const Policy& policy, bool policy_changed) {
  Inventory::News news = inventory_.update(input);
  if (news.stop) return news.stop;
  if (policy_changed || !names_) names_.emplace(policy);
  retire_outdated(input, policy_changed);
  for (const Link unit : news.units)
    if (const auto owner = owners_.find(unit); owner != owners_.end()) dissolve(*owner->second);
  for (const Item* item : news.reweighed)
    if (item->group) dissolve(*item->group);
  std::unordered_set<const Item*> removed;
  for (const auto& item : news.removed) {
    if (item->group) dissolve(*item->group);
    removed.insert(item.get());
  }
  std::erase_if(loose_, [&](const Item* item) { return removed.contains(item); });
  append(loose_, std::move(news.added));
  decide_loose(input, policy, {});

  // Whose turn it is depends on every group, so those who get one are decided once more.
  decide_loose(input, policy, hand_out_turns(policy, input.now));
  groups_.remove_if([](const Group& group) { return group.items.empty(); });
  return std::nullopt;
}

std::vector<RolloutPlace> Groups::rollout_places() const {
  std::vector<RolloutPlace> places;
  for (const Group& group : groups_) append(places, group.pacing.places);
  return places;
}

Turns Groups::hand_out_turns(const Policy& policy, Time now) {
  std::vector<TokenInLine> line;
  for (const Group& group : groups_) append(line, group.tokens);
  Turns turns{grant_turns(std::move(line), rotation_under(policy), now),
              grant_turns(rollout_places(), policy.valid_value(rollout_section()).value_or(Rollout()))};
  for (const auto& [request, tokens] : turns.tokens)
    if (const auto owner = owners_.find(link_of(request)); owner != owners_.end()) dissolve(*owner->second);
  for (Group& group : groups_)
    if (std::ranges::any_of(group.pacing.places, std::bind_front(&RolloutTurns::concerns, &turns.rollout)))
      dissolve(group);
  return turns;
}

void Groups::retire_outdated(const PassInput& input, bool all) {
  const auto changes = observed_ ? input.observed.changes_since(*observed_) : std::nullopt;
  if (input.cache && (!changes || !changes->empty())) observed_ = input.observed.keep();
  std::unordered_set<Link> changed;
  if (changes)
    for (const ObjectKey& key : *changes) changed.insert(object_hash(key));
  const std::string commits = input.source_commit + " " + input.output_commit;
  const bool moved_on = std::exchange(commits_, commits) != commits;
  for (Group& group : groups_)
    if (all || !changes || !group.at_rest || !group.reported || (moved_on && group.depends_on_commits) ||
        input.now < group.decided_at || (group.wake_at && input.now >= *group.wake_at) ||
        (!changed.empty() && std::ranges::any_of(group.looked_at, [&](Link seen) { return changed.contains(seen); })))
      dissolve(group);
}

void Groups::dissolve(Group& group) {
  for (const Link link : group.links) owners_.erase(link);
  for (Item* item : group.items) item->group = nullptr;
  append(loose_, std::move(group.items));
  if (group.reported) once_reported_.insert(group.requests.begin(), group.requests.end());
  group = {};
}

// Each set is decided alone. Where the links that this shows lead to another, the two are decided again as one.
void Groups::decide_loose(const PassInput& input, const Policy& policy, const Turns& turns) {
  std::vector<Bundle> waiting = bundle({}, input.undivided);
  if (input.only) drop_unconcerned(waiting, *input.only);
  while (!waiting.empty()) {
    std::vector<Bundle> entangled;
    std::atomic<std::size_t> done = 0;
    for (std::size_t first = 0; first < waiting.size(); first += kGroupsAtOnce) {
      std::vector<GroupResult> results(std::min(kGroupsAtOnce, waiting.size() - first));
      in_parallel(results.size(), [&](std::size_t index) {
        results[index] =
            decide_group(input, policy, inventory_.load(waiting[first + index].items, input, turns, *names_));
        if (input.on_progress) input.on_progress(++done, waiting.size());
      });
      for (std::size_t index = 0; index < results.size(); ++index) {
        Bundle& each = waiting[first + index];
        append(each.links, std::move(results[index].links));
        sort_unique(each.links);
        if (std::ranges::any_of(each.links, [&](Link link) { return owners_.contains(link); }))
          entangled.push_back(std::move(each));
        else
          add_group(std::move(each), std::move(results[index]), input.now, turns.any());
      }
    }
    waiting = bundle(std::move(entangled), input.undivided);
  }
}

void Groups::drop_unconcerned(std::vector<Bundle>& bundles, const std::vector<Identity>& requests) {
  std::unordered_set<Link> wanted;
  for (const Identity& id : requests) wanted.insert(link_of(id));
  std::erase_if(bundles, [&](const Bundle& each) {
    return std::ranges::none_of(each.links, [&](Link link) { return wanted.contains(link); });
  });
}

// Adds the loose items and every group that a link leads to, and joins those that share a link.
std::vector<Groups::Bundle> Groups::bundle(std::vector<Bundle> bundles, bool all_in_one) {
  for (Item* item : std::exchange(loose_, {})) bundles.push_back({{item}, item->links});
  Partition partition;
  std::unordered_map<Link, std::size_t> first_with;
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    partition.add();
    if (all_in_one) partition.join(index, 0);
    for (const Link link : Links(bundles[index].links)) {
      partition.join(index, first_with.try_emplace(link, index).first->second);
      const auto owner = owners_.find(link);
      if (owner == owners_.end()) continue;
      Links links = owner->second->links;
      dissolve(*owner->second);
      bundles.push_back({std::exchange(loose_, {}), std::move(links)});
    }
  }
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    Bundle& root = bundles[partition.root(index)];
    if (&root == &bundles[index]) continue;
    append(root.items, std::exchange(bundles[index].items, {}));
    append(root.links, std::move(bundles[index].links));
  }
  std::erase_if(bundles, [](const Bundle& each) { return each.items.empty(); });
  return bundles;
}

void Groups::add_group(Bundle bundle, GroupResult result, Time now, bool had_turn) {
  PassResult& decided = result.decided;
  Group& group = groups_.emplace_back(Group{.items = std::move(bundle.items),
                                            .links = std::move(bundle.links),
                                            .looked_at = std::move(result.looked_at),
                                            .depends_on_commits = result.depends_on_commits,
                                            .at_rest = result.changes_nothing && !had_turn,
                                            .decided_at = now,
                                            .wake_at = decided.wake_at,
                                            .requests = std::move(result.requests),
                                            .types = &*type_sets_.insert(std::exchange(decided.types_in_use, {})).first,
                                            .diagnostics = std::move(decided.diagnostics),
                                            .unowned = std::move(decided.unowned),
                                            .holds = std::move(decided.holds),
                                            .tokens = std::move(result.tokens),
                                            .pacing = std::move(result.pacing),
                                            .matches = std::move(result.matches),
                                            .foreign_namespaces = std::move(result.foreign_namespaces)});
  group.fresh = std::make_unique<GroupResult>(std::move(result));
  for (Item* item : group.items) item->group = &group;
  for (const Link link : group.links) owners_[link] = &group;
}

PassResult Groups::collect(const PassInput& input, const Policy& policy) {
  PassResult result{.pacing = {.freeze = is_paced(input) ? freeze_at(input.now, policy) : std::nullopt,
                               .rollout = progress_of(rollout_places())}};
  std::set<std::size_t> matched;
  std::vector<PrintedChildren> printed;
  std::set<const std::set<ResourceType>*> types;
  std::set<Identity> gone = once_reported_;
  for (Group& group : groups_) {
    append(result.diagnostics, group.diagnostics);
    append(result.unowned, group.unowned);
    append(result.holds, group.holds);
    result.pacing.frozen += group.pacing.frozen;
    if (group.wake_at) result.wake_at = std::min(*group.wake_at, result.wake_at.value_or(Time::max()));
    types.insert(group.types);
    matched.insert(group.matches.begin(), group.matches.end());
    if (const std::unique_ptr<GroupResult> fresh = std::move(group.fresh)) {
      for (const Identity& id : group.requests) gone.erase(id);
      result.changes.merge(fresh->decided.changes);
      append(result.requests, std::move(fresh->decided.requests));
      append(result.receipts, std::move(fresh->decided.receipts));
      append(result.events, std::move(fresh->decided.events));
      append(printed, std::move(fresh->printed));
    }
  }
  for (const std::set<ResourceType>* each : types) result.types_in_use.insert(each->begin(), each->end());
  append(result.unowned, names_->warnings(matched, inventory_.stacks(), input));
  if (acknowledged_) result.gone.emplace(gone.begin(), gone.end());
  std::ranges::sort(result.requests, {}, &RequestStatus::id);
  std::ranges::sort(result.events, {}, &Event::request);
  std::ranges::sort(printed, {}, &PrintedChildren::order);
  for (PrintedChildren& each : printed) append(result.children, std::move(each.texts));
  sort_unique(result.holds);
  sort_unique(result.diagnostics);
  std::erase_if(result.unowned,
                [&](const Diagnostic& each) { return std::ranges::binary_search(result.diagnostics, each); });
  // These concern everyone, also where a held removal names one as its cause.
  append(result.unowned, policy.diagnostics());
  sort_unique(result.unowned);
  append(result.diagnostics, result.unowned);
  sort_unique(result.diagnostics);
  return result;
}

std::set<std::string> Groups::foreign_namespaces() const {
  std::set<std::string> names;
  for (const Group& group : groups_) names.insert(group.foreign_namespaces.begin(), group.foreign_namespaces.end());
  return names;
}

void Groups::acknowledge(const std::set<Identity>& except) {
  for (Group& group : groups_)
    group.reported = std::ranges::none_of(group.requests, [&](const Identity& id) { return except.contains(id); });
  once_reported_.clear();
  acknowledged_ = true;
}

}  // namespace stackvend
