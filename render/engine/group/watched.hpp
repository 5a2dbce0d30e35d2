#pragma once

#include <algorithm>
#include <unordered_map>

#include "render/engine/group/links.hpp"
#include "render/model/observation.hpp"

namespace stackvend {

// Notes what a group looks at, and asks for each object once.
class Watched : public Observation {
 public:
  Watched(const Observation& observed, Links& looked_at) : observed_(observed), looked_at_(looked_at) {}

  Lookup look(const ObjectKey& key) const override {
    const Link hash = object_hash(key);
    const auto [first, last] = seen_.equal_range(hash);
    const auto known = std::find_if(first, last, [&](const auto& entry) { return entry.second.first == key; });
    if (known != last) return known->second.second;
    looked_at_.insert(looked_at_.end(), {hash, object_hash({.kind = key.kind})});
    return seen_.emplace(hash, std::pair(key, observed_.look(key)))->second.second;
  }
  bool assumed() const override { return observed_.assumed(); }

 private:
  const Observation& observed_;
  Links& looked_at_;
  mutable std::unordered_multimap<Link, std::pair<ObjectKey, Lookup>> seen_;
};

}  // namespace stackvend
