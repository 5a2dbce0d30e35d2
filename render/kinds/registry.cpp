#include <algorithm>

#include "render/kit/kind.hpp"

namespace stackvend {

// Each is defined in the kind's own unit.
Kind stack_kind();
Kind custom_role_binding_kind();
Kind team_access_kind();
Kind content_access_policy_kind();
Kind fleet_pipelines_kind();
Kind k6_project_kind();
Kind synthetic_monitoring_kind();
Kind provisioning_connection_kind();
Kind provisioning_repository_kind();
Kind ladder_kind();
Kind stack_consumer_kind();
Kind project_content_kind();

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all = {
      stack_kind(),
      custom_role_binding_kind(),
      team_access_kind(),
      content_access_policy_kind(),
      fleet_pipelines_kind(),
      k6_project_kind(),
      synthetic_monitoring_kind(),
      provisioning_connection_kind(),
      provisioning_repository_kind(),
      ladder_kind(),
      stack_consumer_kind(),
      project_content_kind(),
  };
  return all;
}

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(kinds(), name, &Kind::name);
  return found == kinds().end() ? nullptr : &*found;
}

}  // namespace stackvend
