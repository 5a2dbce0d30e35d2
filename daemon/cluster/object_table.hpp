#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "daemon/cluster/packed_object.hpp"

namespace stackvend::cluster {

// The objects of one type. A copy shares everything with its original, and a change copies one shard of pointers,
// so a pass can keep a table for as long as it likes while events go on arriving.
class ObjectTable {
 public:
  using Visitor = std::function<void(const PackedObject&)>;

  const PackedObject* find(const ObjectKey& key) const { return at({key.namespace_, key.name}); }
  void for_each(const Visitor& visit) const;
  // Those that are new, changed or gone.
  void for_each_difference(const ObjectTable& earlier, const Visitor& visit) const;
  std::size_t size() const { return size_; }

  // Both return whether the table changed.
  bool put(const ParsedObject& item);
  bool erase(const ObjectKey& key);

 private:
  using Place = PackedObject::Place;
  using Shard = std::vector<PackedObject>;  // sorted by place
  static constexpr std::size_t shard_count = 256;

  static std::size_t shard_index(const Place& place);
  const Shard& shard(std::size_t index) const;
  const PackedObject* at(const Place& place) const;

  std::array<std::shared_ptr<const Shard>, shard_count> shards_;
  std::size_t size_ = 0;
};

}  // namespace stackvend::cluster
