#pragma once

#include <set>
#include <string>

#include "render/engine/status/report.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {

// Gathers each decided request into the result of the pass: its record, its event, its unit's README, its status.
class Journal {
 public:
  Journal(const Ledger& ledger, Output& output) : ledger_(ledger), output_(output) {}

  void enter(const Decision& decision);
  void enter(RequestStatus status) { result_.requests.push_back(std::move(status)); }
  void enter(const Diagnostics& diagnostics);
  void observe(const std::set<ResourceType>& types) { result_.types_in_use.insert(types.begin(), types.end()); }
  void wake_at(Time time) { result_.wake_at = std::min(time, result_.wake_at.value_or(time)); }

  PassResult close(std::vector<std::string> holds);

 private:
  void keep_units_alive();

  const Ledger& ledger_;
  Output& output_;
  std::set<std::string> live_units_;
  PassResult result_;
};

}  // namespace stackvend
