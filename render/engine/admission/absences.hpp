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
  std::size_t limit_needed = 0;  // the removalLimit that would let them all go, if the present one does not
};

// True if this pass takes its first step out.
bool starts_removal(const Absence& absence);

// As Record::removal_deletes, with the access that this policy revokes.
bool removal_deletes(const Record& record, const Policy& policy);

// It may refuse a newcomer (see find_slip), or a request whose revocation is over the limit.
Absences explain_absences(Intake& intake, const Source& source, const Ledger& ledger, const Policy& policy);

// By request, the errors that only ownership or rendering brings out.
using LateRefusals = std::map<Identity, Diagnostic>;

// Adds to the mentions the documents that are refused late, or that wait for a stack that does not exist.
void mention_doubtful(Intake& intake, const Ledger& ledger, const LateRefusals& late);

// For a request that is gone and whose removal would delete something: a sign that it was only mistyped, moved or
// emptied. Refuses a newcomer that looks like it, as one that is accepted would stop being a sign.
std::optional<Diagnostic> find_slip(const Record& gone, Intake& intake, const Source& source);

}  // namespace stackvend
