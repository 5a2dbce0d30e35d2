#pragma once

#include "render/ledger/ledger.hpp"
#include "render/pass/pass.hpp"

namespace stackvend {

// This shard's ledger with the records of the others, and every served namespace in its binding. It has a stop if
// two shards serve one namespace, or if this one would drop a namespace in which it has published.
Ledger join_shards(const Ledger& own, const PassInput& input, std::map<std::string, RecordCache>& caches);

}  // namespace stackvend
