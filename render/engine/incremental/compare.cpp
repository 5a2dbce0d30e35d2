#include <set>
#include <unordered_set>

#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/engine/admission/intake.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/incremental/groups.hpp"
#include "render/input/source/heavy_folders.hpp"

namespace stackvend {
namespace {

// One folder of one of the two trees. Only digests are kept of its requests, as a first commit can hold a fleet.
struct Reading {
  const Tree* tree = nullptr;
  std::string path;
  Entry entry;

  bool complete = true;
  std::vector<std::pair<std::string, std::string>> outside;
  std::vector<std::pair<Identity, std::string>> digests;

  std::multimap<Identity, std::string> stacks;                      // that each request refers to or expands into
  std::set<std::pair<Identity, std::string>> lifecycles, expiries;  // of those that have Delete, or a deadline
  std::set<std::string> strangers;                                  // the names of documents whose kind is none of ours
  bool heavy = false;

  void take(const Folder& folder, const RenderSettings& settings) {
    heavy = folder.over_allowance;
    complete = folder.complete();
    outside = folder.outside;
    for (const Document& document : folder.documents) {
      const Identity id = identity_of(document.root, settings);
      if (!find_kind(id.kind)) strangers.insert(id.name);
      if (!find_kind(id.kind) || id.name.empty()) continue;
      const Json whole = document.root.to_json();
      if (text_at(whole, "/spec/lifecycle/externalResources") == "Delete") lifecycles.emplace(id, "Delete");
      if (const Json expiry = value_at(whole, "/spec/expiry"); !expiry.is_null()) expiries.emplace(id, expiry.dump());
      digests.emplace_back(id, sha256_hex(whole.dump()));
      stacks.emplace(id, text_at(whole, "/spec/stackRef/name"));
      for (const Json& rung : value_at(whole, "/spec/rungs")) stacks.emplace(id, text_at(rung, "/slug"));
    }
  }
};
using Readings = std::vector<Reading>;

void read_all(Readings& readings, const RenderSettings& settings, Cache* cache) {
  in_parallel(readings.size(), [&](std::size_t index) {
    Reading& each = readings[index];
    each.take(*read_folder(*each.tree, each.path, each.entry), settings);
  });
  std::vector<HeavyFolder> heavy;
  for (const Reading& each : readings)
    if (each.heavy) heavy.push_back({each.path, each.entry});
  if (heavy.empty()) return;
  if (cache) {
    auto earlier = std::exchange(cache->contents().parsed, {});
    for (HeavyFolder& each : heavy)
      each.parsed = cache->contents().parsed[each.path] =
          earlier.try_emplace(each.path, std::make_shared<ParsedFiles>()).first->second;
  }
  share_allowance(*readings.front().tree, heavy);
  auto shared = heavy.begin();
  for (Reading& each : readings)
    if (each.heavy) each.take(*(shared++)->folder, settings);
}

std::vector<Entry> folders_of(const Tree* tree) {
  Diagnostics ignored;
  const std::optional<Entry> enabled = tree ? find_enabled(*tree, ignored) : std::nullopt;
  std::vector<Entry> entries = enabled ? tree->list(*enabled) : std::vector<Entry>();
  std::erase_if(entries, [](const Entry& entry) { return entry.type != EntryType::Directory; });
  return entries;
}

// The folders that two trees may not have in common, as each has them.
std::pair<Readings, Readings> differing_folders(const Tree* before, const Tree& after, const std::vector<Entry>& are,
                                                const Outlines& outlines) {
  const std::vector<Entry> were = folders_of(before);
  OutsideFiles outside_before(before ? *before : after), outside_after(after);
  const auto is_the_same = [&](const Entry& was, const Entry& is) {
    const auto known = was.id == is.id ? outlines.find(is.name) : outlines.end();
    return known != outlines.end() && known->second.id == is.id && outside_before.unchanged(known->second.outside) &&
           outside_after.unchanged(known->second.outside);
  };
  Readings earlier, later;
  auto was = were.begin();
  const auto take_earlier = [&] {
    earlier.push_back({before, "enabled/" + was->name, *was});
    ++was;
  };
  for (const Entry& entry : are) {
    while (was != were.end() && was->name < entry.name) take_earlier();
    if (was != were.end() && was->name == entry.name) {
      if (is_the_same(*was, entry)) {
        ++was;
        continue;
      }
      take_earlier();
    }
    later.push_back({&after, "enabled/" + entry.name, entry});
  }
  while (was != were.end()) take_earlier();
  return {std::move(earlier), std::move(later)};
}

std::map<Identity, std::string> requests_in(const Readings& folders) {
  std::map<Identity, std::string> digests;
  for (const Reading& folder : folders)
    for (const auto& [id, digest] : folder.digests) digests[id] += digest;
  return digests;
}

// A request that a broken file or a typo in its kind hides has been changed, not removed; and when that is mended, not
// added.
std::set<Identity> hidden_by_faults(const Readings& readable, const Readings& broken) {
  std::set<std::string> faulty, strangers;
  for (const Reading& folder : broken) {
    if (!folder.complete) faulty.insert(folder.path);
    strangers.insert(folder.strangers.begin(), folder.strangers.end());
  }
  std::set<Identity> hidden;
  for (const Reading& folder : readable)
    for (const auto& [id, digest] : folder.digests)
      if (faulty.contains(folder.path) || strangers.contains(id.name)) hidden.insert(id);
  return hidden;
}

// A duplicate that comes or goes changes a request that another folder has all along.
void note_duplicates(SourceChanges& changes, const Outlines& untouched) {
  if (changes.added.empty() && changes.removed.empty()) return;
  for (const auto& [name, folder] : untouched)
    for (const Identity& id : folder.requests)
      for (std::vector<Identity>* ids : {&changes.added, &changes.removed}) {
        if (!std::ranges::binary_search(*ids, id)) continue;
        std::erase(*ids, id);
        changes.changed.push_back(id);
      }
}

void add_acts(SourceChanges& changes, const Readings& earlier, const Readings& later) {
  for (const auto& [act, member] :
       {std::pair(Act::Review, &Reading::lifecycles), {Act::Deadline, &Reading::expiries}}) {
    std::set<std::pair<Identity, std::string>> was, is;
    for (const Reading& folder : earlier) was.insert((folder.*member).begin(), (folder.*member).end());
    for (const Reading& folder : later) is.insert((folder.*member).begin(), (folder.*member).end());
    for (const auto* side : {&was, &is})
      for (const auto& each : *side)
        if (was.contains(each) != is.contains(each)) changes.acts.emplace(act, each.first);
  }
  const auto add_dependants = [&](Act act, const Readings& folders, const std::vector<Identity>& ids) {
    for (const Reading& folder : folders)
      for (const auto& [id, slug] : folder.stacks)
        if (!slug.empty() && std::ranges::binary_search(ids, id))
          changes.acts.emplace(act, Identity{std::string(kStackKind), id.namespace_, slug});
  };
  add_dependants(Act::DependantAdded, later, changes.added);
  add_dependants(Act::DependantRemoved, earlier, changes.removed);
}

void add_folders(SourceChanges& changes, const Readings& earlier, const Readings& later) {
  std::map<std::string, std::string> ids;
  for (const Reading& folder : earlier) ids[folder.path] = folder.entry.id;
  for (const Reading& folder : later)
    if (const auto was = ids.extract(folder.path); !was || was.mapped() != folder.entry.id)
      changes.folders.insert(folder.path);
  for (const auto& [path, id] : ids) changes.folders.insert(path);
}

std::string platform_id(const Tree* tree) {
  const std::optional<Entry> platform = tree ? tree->find("platform") : std::nullopt;
  return platform ? platform->id : "";
}

void add_stack(SourceChanges& changes, const std::string& in_namespace, const std::string& slug) {
  if (!slug.empty()) changes.stacks.insert({std::string(kStackKind), in_namespace, slug});
}

void add_stacks_of_requests(SourceChanges& changes, const Readings& folders) {
  const auto differs = [&](const Identity& id) {
    return std::ranges::any_of(std::array{&changes.added, &changes.changed, &changes.removed},
                               [&](const std::vector<Identity>* ids) { return std::ranges::binary_search(*ids, id); });
  };
  for (const Reading& folder : folders)
    for (const auto& [id, slug] : folder.stacks)
      if (!slug.empty() && differs(id)) add_stack(changes, id.namespace_, slug);
}

// A stack's tokens are named after its slug, which has no hyphen.
void add_stacks_of_policy(SourceChanges& changes, const Tree& before, const Tree& after,
                          const RenderSettings& settings) {
  using Names = PolicyNames::Entry::Names;
  const auto entries_in = [&](const Tree& tree) {
    const Policy policy(read_platform(tree), settings.api_group, policy_sections());
    std::set<std::tuple<std::string, std::string, std::string, Json>> entries;
    for (const PolicyNames names(policy); const PolicyNames::Entry& entry : names.entries())
      if (entry.names == Names::Token || entry.names == Names::Request)
        entries.emplace(entry.namespace_, entry.names == Names::Token ? split(entry.name, '-').front() : entry.name,
                        entry.field, entry.as_written);
    return entries;
  };
  const auto was = entries_in(before), is = entries_in(after);
  for (const auto& entries : {&was, &is})
    for (const auto& entry : *entries) {
      if (was.contains(entry) == is.contains(entry)) continue;
      const auto& [in_namespace, name, field, as_written] = entry;
      add_stack(changes, in_namespace, name);
      if (field == "spec." + authorization_section().key())
        changes.acts.emplace(Act::Review, Identity{"", in_namespace, name});
    }
}

}  // namespace

SourceChanges compare_sources(const Tree* before, const Tree& after, const RenderSettings& settings, Cache* cache) {
  Outlines own;
  Outlines& outlines = cache ? cache->contents().outlines : own;
  const std::vector<Entry> are = folders_of(&after);
  auto [earlier, later] = differing_folders(before, after, are, outlines);
  for (Readings* side : {&earlier, &later}) read_all(*side, settings, cache);
  // The cache may be of any other commit.
  std::unordered_set<std::string> untouched;
  for (const Entry& entry : are) untouched.insert(entry.name);
  for (const Reading& folder : later) untouched.erase(folder.entry.name);
  std::erase_if(outlines, [&](const auto& outline) { return !untouched.contains(outline.first); });

  const auto was = requests_in(earlier), is = requests_in(later);
  const std::set<Identity> broken = hidden_by_faults(earlier, later), mended = hidden_by_faults(later, earlier);
  SourceChanges changes{.policy = platform_id(before) != platform_id(&after)};
  for (const auto& [id, digest] : is) {
    const auto old = was.find(id);
    if (old == was.end())
      (mended.contains(id) ? changes.changed : changes.added).push_back(id);
    else if (old->second != digest)
      changes.changed.push_back(id);
  }
  for (const auto& [id, digest] : was)
    if (!is.contains(id)) (broken.contains(id) ? changes.changed : changes.removed).push_back(id);
  note_duplicates(changes, outlines);
  for (const Reading& folder : later) {
    Outline& outline = outlines[folder.entry.name] = {folder.entry.id, folder.outside};
    for (const auto& [id, digest] : folder.digests) outline.requests.push_back(id);
  }
  std::ranges::sort(changes.changed);
  add_acts(changes, earlier, later);
  add_folders(changes, earlier, later);
  for (const Readings* side : {&earlier, &later}) add_stacks_of_requests(changes, *side);
  if (before && changes.policy) add_stacks_of_policy(changes, *before, after, settings);
  return changes;
}

}  // namespace stackvend
