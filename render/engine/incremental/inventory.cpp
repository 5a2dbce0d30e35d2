#include "render/engine/incremental/inventory.hpp"

#include <unordered_set>

#include "render/base/jobs.hpp"
#include "render/engine/incremental/shards.hpp"
#include "render/engine/incremental/stored_records.hpp"

namespace stackvend {
namespace {

// Above this many, a daemon would rather parse twice than hold them all.
constexpr std::size_t kMostKeptParsed = 500;

const Tree& tree_of(const Item& record, const PassInput& input) {
  return record.shard.empty() ? *input.output : *input.other_shards.at(record.shard);
}

bool is_divided(const std::shared_ptr<const Folder>& folder, const PassInput& input) {
  return folder && folder->documents.size() >= input.fewest_divided && !input.undivided;
}

std::optional<Stop> examine(Item& item, const PassInput& input, ParsedFiles* parsed) {
  if (item.type == Item::Type::Folder) {
    item.folder = read_folder(input.source, item.path, item.entry, std::nullopt, parsed);
    item.outside = item.folder->outside;
    item.links = links_of(*item.folder, input.settings);
    item.needs_share = item.folder->over_allowance;
  } else if (item.type == Item::Type::Record) {
    item.record = load_record(tree_of(item, input), item.path, item.entry);
    item.links = links_of(*item.record);
    if (!item.record->decommission.removed()) item.source_folder = item.record->source_folder();
    if (counts_as_stack(*item.record) && item.shard.empty() == input.settings.serves(item.record->id.namespace_))
      item.counts_in = item.record->id.namespace_;
    if (item.shard.empty() && !item.record->damaged) return check_served(*item.record, input.settings);
  }
  return std::nullopt;
}

}  // namespace

Inventory::News Inventory::update(const PassInput& input) {
  News news;
  update_source(input.source, news);
  update_ledger("", input.output, news);
  for (const auto& [branch, tree] : input.other_shards) update_ledger(branch, tree, news);
  for (const auto& [branch, shard] : shards_)
    if (!branch.empty() && !input.other_shards.contains(branch)) update_ledger(branch, nullptr, news);
  units_.update(input.output, "manifests", [&](const std::string& unit, const Entry*) {
    news.units.push_back(link_of_unit("manifests/" + unit));
  });

  std::vector<std::optional<Stop>> stops(news.added.size());
  in_parallel(news.added.size(), [&](std::size_t index) {
    leave_if_stopped(input.stop);
    Item& item = *news.added[index];
    stops[index] = examine(item, input, parsed_in(item.path).get());
    if (!input.cache || news.added.size() <= kMostKeptParsed || is_divided(item.folder, input)) return;
    item.folder.reset();
    item.record.reset();
  });
  for (std::optional<Stop>& stop : stops)
    if (!news.stop) news.stop = std::move(stop);
  for (const Item* item : news.added)
    if (!item->counts_in.empty()) ++stacks_[item->counts_in];
  for (const auto& item : news.removed)
    if (!item->counts_in.empty()) --stacks_[item->counts_in];
  update_shares(input, news);
  update_divisions(input, news);
  return news;
}

std::shared_ptr<ParsedFiles> Inventory::parsed_in(const std::string& folder) const {
  const auto division = divisions_.find(folder);
  return division == divisions_.end() ? nullptr : division->second.parsed();
}

void Inventory::update_divisions(const PassInput& input, News& news) {
  std::set<std::string> changed;
  for (const auto* items : {&news.added, &news.reweighed})
    for (const Item* item : *items)
      if (item->type == Item::Type::Folder) changed.insert(item->path);
  for (const auto& item : news.removed)
    if (item->type == Item::Type::Folder) changed.insert(item->path);

  for (const std::string& path : changed) {
    Item* item = folders_.contains(path) ? folders_.at(path).get() : nullptr;
    if (item && is_divided(item->heavy ? item->heavy : item->folder, input)) {
      const std::shared_ptr<const Folder> folder = item->heavy ? item->heavy : std::move(item->folder);
      item->links = links_beside_documents(*folder);
      divisions_[path].update(folder, input.settings, news.added, news.removed);
    } else if (auto division = divisions_.extract(path)) {
      division.mapped().update(nullptr, input.settings, news.added, news.removed);
    }
  }
}

void Inventory::update_shares(const PassInput& input, News& news) {
  // A folder that changed has a new item.
  std::erase_if(heavy_, [&](const HeavyFolder& heavy) {
    const auto item = folders_.find(heavy.path);
    return item == folders_.end() || !item->second->heavy;
  });
  for (const Item* item : news.added)
    if (item->needs_share)
      heavy_.push_back(
          {.path = item->path, .entry = item->entry, .outside = item->outside, .parsed = parsed_in(item->path)});
  if (heavy_.empty() || (news.added.empty() && news.removed.empty())) return;

  std::unordered_set<std::string_view> established;
  for (const auto& [branch, shard] : shards_)
    for (const auto& [path, record] : shard.records) established.insert(record->source_folder);
  for (HeavyFolder& heavy : heavy_) heavy.established = established.contains(heavy.path);
  share_allowance(input.source, heavy_, input.stop);
  for (const HeavyFolder& heavy : heavy_) {
    Item& item = *folders_.at(heavy.path);
    std::ranges::copy_if(heavy.outside, std::back_inserter(item.outside),
                         [known = std::set(item.outside.begin(), item.outside.end())](const auto& file) {
                           return !known.contains(file);
                         });
    if (std::exchange(item.heavy, heavy.folder) == heavy.folder) continue;
    item.links = links_of(*heavy.folder, input.settings);
    news.reweighed.push_back(&item);
  }
}

void Inventory::replace(Items& items, const std::string& path, std::optional<Item> item, News& news) {
  if (auto old = items.extract(path)) news.removed.push_back(std::move(old.mapped()));
  if (item) news.added.push_back((items[path] = std::make_unique<Item>(std::move(*item))).get());
}

void Inventory::update_source(const Tree& source, News& news) {
  const std::string id = source.root().id;
  if (!folders_.empty() && id == source_id_) return;
  source_id_ = id;
  Diagnostics errors;
  const std::optional<Entry> enabled = find_enabled(source, errors);
  std::map<std::string, std::optional<Entry>> changed;
  OutsideFiles outside(source);
  for (const auto& [path, item] : folders_)
    if (!outside.unchanged(item->outside)) changed[path] = item->entry;
  enabled_.update(&source, enabled ? &*enabled : nullptr, [&](const std::string& name, const Entry* entry) {
    changed["enabled/" + name] = entry && entry->type == EntryType::Directory ? std::optional(*entry) : std::nullopt;
    misplaced_.erase(name);
    if (auto error = entry ? misplaced_in_enabled(*entry) : std::nullopt) misplaced_.emplace(name, std::move(*error));
  });
  for (const auto& [name, error] : misplaced_) errors.push_back(error);
  if (folders_.empty() || errors != root_errors_) replace(folders_, "", Item(), news);
  root_errors_ = std::move(errors);
  for (const auto& [path, entry] : changed)
    replace(folders_, path, entry ? std::optional(Item{Item::Type::Folder, "", path, *entry}) : std::nullopt, news);
}

void Inventory::update_ledger(const std::string& shard, const Tree* tree, News& news) {
  const std::string folder = "ledger/requests";
  if (const auto found = tree ? tree->find(folder) : std::nullopt; found && found->type != EntryType::Directory)
    news.stop = damaged_ledger(folder);
  Shard& known = shards_[shard];
  known.listing.update(tree, folder, [&](const std::string& name, const Entry* entry) {
    const std::string path = folder + "/" + name;
    replace(known.records, path, entry ? std::optional(Item{Item::Type::Record, shard, path, *entry}) : std::nullopt,
            news);
  });
}

GroupInput Inventory::load(const std::vector<Item*>& items, const PassInput& input, const Turns& turns,
                           const PolicyNames& names) const {
  GroupInput group{.turns = turns, .stacks = stacks_, .names = names};
  std::map<std::string, std::vector<const Item*>> divided;
  for (Item* item : items) {
    if (item->type == Item::Type::Root) {
      group.source.errors = root_errors_;
    } else if (divisions_.contains(item->path)) {
      divided[item->path].push_back(item);
    } else if (item->heavy) {
      group.source.folders.push_back(item->heavy);
    } else if (item->type == Item::Type::Folder) {
      group.source.folders.push_back(item->folder ? std::move(item->folder)
                                                  : read_folder(input.source, item->path, item->entry));
    } else {
      const auto record =
          item->record ? std::move(item->record) : load_record(tree_of(*item, input), item->path, item->entry);
      if (item->shard.empty())
        group.all.records[record->id] = group.own.records[record->id] = record;
      else if (!input.settings.serves(record->id.namespace_))
        group.all.records.emplace(record->id, record);
    }
  }
  for (auto& [path, some] : divided) group.source.folders.push_back(divisions_.at(path).share_of(std::move(some)));
  std::ranges::sort(group.source.folders, {}, &Folder::path);
  return group;
}

}  // namespace stackvend
