#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/engine/admission/intake.hpp"
#include "render/lifecycle/stages.hpp"

namespace stackvend {

// Why a request that the ledger knows is not among the candidates.
struct Absence {
  const Record* record = nullptr;
  SourceState in_source = SourceState::Removed;
  std::optional<Diagnostic> cause;  // unless it is Removed
};

struct Absences {
  std::map<Identity, Absence> requests;
  std::vector<std::string> holds;
};

// True if this pass takes its first step out.
bool starts_removal(const Absence& absence);

// It may refuse a newcomer: see slips.hpp.
Absences explain_absences(Intake& intake, const Source& source, const Ledger& ledger, const Policy& policy);

}  // namespace stackvend
