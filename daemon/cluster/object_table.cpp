#include "daemon/cluster/object_table.hpp"

#include <algorithm>
#include <tuple>

namespace stackvend::cluster {
namespace {

auto place_of(const ObjectKey& key) { return std::tie(key.namespace_, key.name); }

struct Slot {
  std::ptrdiff_t index = 0;
  bool taken = false;
};

Slot slot_of(const std::vector<std::shared_ptr<const ParsedObject>>& shard, const ObjectKey& key) {
  const auto at =
      std::ranges::partition_point(shard, [&](const auto& item) { return place_of(item->key) < place_of(key); });
  return {at - shard.begin(), at != shard.end() && place_of((*at)->key) == place_of(key)};
}

}  // namespace

std::size_t ObjectTable::shard_index(const ObjectKey& key) {
  const std::hash<std::string> hash;
  return (hash(key.name) * 31 + hash(key.namespace_)) % shard_count;
}

const ObjectTable::Shard& ObjectTable::shard(std::size_t index) const {
  static const Shard empty;
  return shards_[index] ? *shards_[index] : empty;
}

const ObservedObject* ObjectTable::find(const ObjectKey& key) const {
  const Shard& items = shard(shard_index(key));
  const Slot slot = slot_of(items, key);
  return slot.taken ? &items[slot.index]->object : nullptr;
}

void ObjectTable::for_each(const Observation::Visitor& visit) const {
  for (std::size_t index = 0; index < shard_count; ++index)
    for (const auto& item : shard(index)) visit(item->key, item->object);
}

void ObjectTable::add_differences(const ObjectTable& earlier, std::vector<ObjectKey>& changed) const {
  for (std::size_t index = 0; index < shard_count; ++index) {
    if (shards_[index] == earlier.shards_[index]) continue;
    for (const auto& item : shard(index))
      if (const ObservedObject* was = earlier.find(item->key); !was || (was != &item->object && *was != item->object))
        changed.push_back(item->key);
    for (const auto& item : earlier.shard(index))
      if (!find(item->key)) changed.push_back(item->key);
  }
}

bool ObjectTable::put(ParsedObject item) {
  const std::size_t index = shard_index(item.key);
  const Slot slot = slot_of(shard(index), item.key);
  if (slot.taken && shard(index)[slot.index]->object == item.object) return false;

  Shard items = shard(index);
  if (!slot.taken) {
    items.emplace(items.begin() + slot.index);
    ++size_;
  }
  item.object.facts.shrink_to_fit();
  item.object.fingerprint.shrink_to_fit();
  items[slot.index] = std::make_shared<const ParsedObject>(std::move(item));
  shards_[index] = std::make_shared<const Shard>(std::move(items));
  return true;
}

bool ObjectTable::erase(const ObjectKey& key) {
  const std::size_t index = shard_index(key);
  const Slot slot = slot_of(shard(index), key);
  if (!slot.taken) return false;

  Shard items = shard(index);
  items.erase(items.begin() + slot.index);
  shards_[index] = std::make_shared<const Shard>(std::move(items));
  --size_;
  return true;
}

}  // namespace stackvend::cluster
