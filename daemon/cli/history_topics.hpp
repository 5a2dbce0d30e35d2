#pragma once

#include <span>
#include <string_view>

#include "daemon/cli/table.hpp"
#include "render/base/json.hpp"
#include "store/snapshot.hpp"

namespace stackvend {

struct HistoryFilter {
  store::HistoryQuery query;
  // Only for drift.
  std::optional<store::DriftKind> drift_kind;
  std::optional<bool> open;
};

// One topic's rows, in each form that `history` writes.
struct Listing {
  Json items = Json::array();   // newest first, as the API gives them
  std::vector<TableRow> table;  // the heading, then oldest first
};

struct Topic {
  std::string_view name;
  Listing (*list)(const store::Snapshot&, const HistoryFilter&);
  std::string_view csv_columns;  // keys of an item, separated by spaces
};

// The first is the default.
std::span<const Topic> history_topics();

}  // namespace stackvend
