#include "daemon/cluster/object_table.hpp"

#include <algorithm>

namespace stackvend::cluster {
namespace {

using Objects = std::vector<PackedObject>;

// Where the object at this place is or belongs: one element, or none.
auto slot_of(const Objects& shard, const PackedObject::Place& place) {
  const auto at = std::ranges::lower_bound(shard, place, {}, &PackedObject::place);
  return std::ranges::subrange(at, at != shard.end() && at->place() == place ? at + 1 : at);
}

std::shared_ptr<const Objects> replaced(const Objects& shard, auto slot, const PackedObject* replacement) {
  Objects objects;
  objects.reserve(shard.size() + 1);
  objects.insert(objects.end(), shard.begin(), slot.begin());
  if (replacement) objects.push_back(*replacement);
  objects.insert(objects.end(), slot.end(), shard.end());
  return std::make_shared<const Objects>(std::move(objects));
}

}  // namespace

std::size_t ObjectTable::shard_index(const Place& place) {
  const std::hash<std::string_view> hash;
  return (hash(place.second) * 31 + hash(place.first)) % shard_count;
}

const ObjectTable::Shard& ObjectTable::shard(std::size_t index) const {
  static const Shard empty;
  return shards_[index] ? *shards_[index] : empty;
}

const PackedObject* ObjectTable::at(const Place& place) const {
  const auto slot = slot_of(shard(shard_index(place)), place);
  return slot.empty() ? nullptr : &slot.front();
}

void ObjectTable::for_each(const Visitor& visit) const {
  for (std::size_t index = 0; index < shard_count; ++index)
    for (const PackedObject& object : shard(index)) visit(object);
}

void ObjectTable::for_each_difference(const ObjectTable& earlier, const Visitor& visit) const {
  for (std::size_t index = 0; index < shard_count; ++index) {
    if (shards_[index] == earlier.shards_[index]) continue;
    for (const PackedObject& object : shard(index))
      if (const PackedObject* was = earlier.at(object.place()); !was || *was != object) visit(object);
    for (const PackedObject& object : earlier.shard(index))
      if (!at(object.place())) visit(object);
  }
}

bool ObjectTable::put(const ParsedObject& item) {
  const PackedObject object(item);
  const std::size_t index = shard_index(object.place());
  const auto slot = slot_of(shard(index), object.place());
  if (!slot.empty() && slot.front() == object) return false;
  if (slot.empty()) ++size_;
  shards_[index] = replaced(shard(index), slot, &object);
  return true;
}

bool ObjectTable::erase(const ObjectKey& key) {
  const Place place(key.namespace_, key.name);
  const std::size_t index = shard_index(place);
  const auto slot = slot_of(shard(index), place);
  if (slot.empty()) return false;
  shards_[index] = replaced(shard(index), slot, nullptr);
  --size_;
  return true;
}

}  // namespace stackvend::cluster
