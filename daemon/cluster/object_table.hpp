#pragma once

#include <array>
#include <memory>
#include <vector>

#include "render/observe/object_parser.hpp"

namespace stackvend::cluster {

// The objects of one type. A copy shares everything with its original, and a change copies one shard of pointers,
// so a pass can keep a table for as long as it likes while events go on arriving.
class ObjectTable {
 public:
  const ObservedObject* find(const ObjectKey& key) const;
  void for_each(const Observation::Visitor& visit) const;
  void add_differences(const ObjectTable& earlier, std::vector<ObjectKey>& changed) const;
  std::size_t size() const { return size_; }

  // Both return whether the table changed.
  bool put(ParsedObject item);
  bool erase(const ObjectKey& key);

 private:
  using Shard = std::vector<std::shared_ptr<const ParsedObject>>;  // sorted by namespace and name
  static constexpr std::size_t shard_count = 256;

  static std::size_t shard_index(const ObjectKey& key);
  const Shard& shard(std::size_t index) const;

  std::array<std::shared_ptr<const Shard>, shard_count> shards_;
  std::size_t size_ = 0;
};

}  // namespace stackvend::cluster
