#include <algorithm>

#include "render/kinds/kind.hpp"

namespace stackvend {

// Each is defined in the kind's own unit.
Kind stack_kind();
Kind custom_role_binding_kind();
Kind team_access_kind();
Kind content_access_policy_kind();
Kind fleet_pipelines_kind();
Kind k6_project_kind();
Kind synthetic_monitoring_kind();

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all = {
      stack_kind(),           custom_role_binding_kind(), team_access_kind(),          content_access_policy_kind(),
      fleet_pipelines_kind(), k6_project_kind(),          synthetic_monitoring_kind(),
  };
  return all;
}

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(kinds(), name, &Kind::name);
  return found == kinds().end() ? nullptr : &*found;
}

}  // namespace stackvend
