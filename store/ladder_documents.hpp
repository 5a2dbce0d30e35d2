#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "store/ladder_records.hpp"

// Ladders to and from JSON. Private to store/.
namespace stackvend::store {

// Empty for another kind, a ladder that was never accepted, and one that is removed.
std::optional<Ladder> ladder_in(const RequestRow& row);

// Lays what was seen in the content repository over the "status" that a pass gave the ladder.
void add_looks(nlohmann::json& status, std::span<const StoredRung> looks);

nlohmann::json as_json(const Difference& difference);
Difference difference_in(const nlohmann::json& document);

}  // namespace stackvend::store
