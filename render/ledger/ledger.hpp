#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "render/base/tree.hpp"
#include "render/ledger/record.hpp"
#include "render/pass/pass.hpp"

namespace stackvend {

inline constexpr int kLedgerFormat = 1;
inline constexpr const char* kBindingPath = "ledger/ledger.json";

struct Ledger {
  std::optional<Binding> binding;
  std::map<Identity, std::shared_ptr<const Record>> records;
  std::optional<Stop> stop;  // it is newer than this version, or damaged

  const Record* find(const Identity& id) const;
};

using RecordCache = std::unordered_map<std::string, std::shared_ptr<const Record>>;

// Takes unchanged records from `cache`, and leaves this tree's records in it.
Ledger read_ledger(const Tree& output, RecordCache& cache);

std::string encode_binding(const Binding& binding);
std::string record_path(const Identity& id);

}  // namespace stackvend
