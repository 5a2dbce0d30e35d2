#pragma once

#include "render/engine/admission/candidate.hpp"
#include "render/model/status.hpp"

// The edits and commands that take a decommission on.
namespace stackvend {

// The entries of a list in the policy that bear the record's UID, and this profile if one is given.
std::vector<Location> find_entries(const PolicySection& section, const Record& record, const Policy& policy,
                                   const std::string& profile = "");

Action authorize(const Authorization& needed, const std::string& api_group);
Action remove_authorization(const Record& record, const Location& entry);
Action clear_orphan(const Record& record, const std::string& api_group);
Action raise_removal_limit(const Location& where, std::size_t limit);

Action set_lifecycle(const Record& record, const std::string& external_resources);
Action remove_request(const Identity& id, const std::string& file);
// Puts the requests that a ladder stands for in its place.
Action dissolve(const Candidate& parent, const std::string& api_group);

// The command that shows the objects that a stage waits for; none if no object is left.
std::vector<Action> look_at_children(const Record& record);

}  // namespace stackvend
