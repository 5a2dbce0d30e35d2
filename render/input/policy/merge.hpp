#pragma once

#include <vector>

#include "render/input/policy/policy.hpp"

namespace stackvend {

// Merges and validates one section from the documents that give it. Values that disagree between documents go to
// `conflicts`; faults stay with the value that has them.
Policy::Contents merge_section(const PolicySection& section, const std::vector<const Member*>& given,
                               Diagnostics& conflicts, Diagnostics& warnings);

}  // namespace stackvend
