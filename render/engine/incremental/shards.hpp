#pragma once

#include "render/ledger/ledger.hpp"

namespace stackvend {

struct Shards {
  std::set<std::string> served;  // by all shards; empty without shards
  std::optional<Stop> stop;      // a ledger cannot be read, or another shard has one of our namespaces
};

Shards read_shards(const PassInput& input);

// Dropping a namespace would prune its manifests.
std::optional<Stop> check_served(const Record& own, const RenderSettings& settings);

}  // namespace stackvend
