#pragma once

#include "render/plan/plan.hpp"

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

}  // namespace stackvend
