#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "render/base/tree.hpp"
#include "render/model/record.hpp"
#include "render/model/settings.hpp"

namespace stackvend {

inline constexpr int kLedgerFormat = 1;
inline constexpr const char* kBindingPath = "ledger/ledger.json";

struct Ledger {
  std::optional<Binding> binding;
  std::map<Identity, std::shared_ptr<const Record>> records;
  std::optional<Stop> stop;  // it is newer than this version, or damaged

  const Record* find(const Identity& id) const;
};

// Without its records.
Ledger read_heading(const Tree& output);
// Empty if it is damaged or misplaced.
std::optional<Record> read_record(const Tree& output, const std::string& path, const Entry& file);
Stop damaged_ledger(const std::string& path);

std::string encode_binding(const Binding& binding);
// Empty if the tree has no ledger, or none that this version can read.
std::optional<Binding> read_binding(const Tree& output);

std::string encode_record(const Record& record);
// Empty if the text is not a whole record.
std::optional<Record> decode_record(std::string_view text);

std::string record_path(const Identity& id);
std::string manifest_path(const Record& record, const ChildRecord& child);

}  // namespace stackvend
