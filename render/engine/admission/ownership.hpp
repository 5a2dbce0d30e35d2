#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "render/engine/admission/candidate.hpp"

namespace stackvend {

// One owner for each slug, child, Secret, store path and whatever else requests claim.
class Ownership {
 public:
  // Refuses every candidate that claims what another owns; of two newcomers, both. `absent` are the records of
  // requests that are not in the source, as this pass leaves them.
  Ownership(std::map<Identity, Candidate>& candidates, const std::vector<const Record*>& absent);

  std::optional<Owner> owner_of(const ObjectKey& child) const;

 private:
  struct Claimant {
    Candidate* candidate = nullptr;  // null if only the ledger speaks for it
    const Record* record = nullptr;
    bool established = false;
    bool shares = false;

    bool yields_to(const Claimant& other, const std::string& subject) const;
    const Identity& id() const { return candidate ? candidate->id : record->id; }
  };

  void add(const Claim& claim, Claimant claimant);
  void add(Candidate& candidate);
  void add(const Record& record);
  bool refuse_newcomers();

  std::unordered_map<std::string, std::vector<Claimant>> claimants_;
};

}  // namespace stackvend
