#pragma once

#include <map>
#include "render/plan/plan.hpp"
#include "render/provider/edits.hpp"

namespace stackvend {

// Appends each field under `field` in which the two values differ.
void add_differences(std::vector<Difference>& found, const std::string& object, const std::string& field,
                     const Json& before, const Json& after);
// One for each scalar, so that no line of a plan has to be cut.
void add_new_fields(std::vector<Difference>& found, const std::string& object, const std::string& field,
                    const Json& value);

// The files under a top-level directory that differ, by content.
std::vector<FileEdit> edits_under(const std::string& directory, const Tree& before, const Tree& after);

// Unites the changes that are equal, or differ only by their slugs, and sorts them by effect.
std::vector<PlannedChange> group_equal(std::vector<PlannedChange> changes);

// How each gated child of `result` differs between the two sources once every gate is open.
struct GatedChange {
  std::vector<Difference> differences;
  std::optional<FixedEdit> fixed_edit;
};
using Forecast = std::map<ObjectKey, GatedChange>;
Forecast forecast_gated(const PassInput& input, const PassResult& result, const Tree& published_source,
                        bool same_policy);

}  // namespace stackvend
