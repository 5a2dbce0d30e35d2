#pragma once

#include "render/engine/admission/absences.hpp"
#include "render/engine/group/group_pass.hpp"

namespace stackvend {

// These note what deciding a group has shown it to share with others.

void link_candidates(const Intake& intake, const RenderSettings& settings, GroupResult& notes);
void link_record(const Record& record, Links& links);
void link_removals(const Intake& intake, const Absences& absences, const Policy& policy, Links& links);

}  // namespace stackvend
