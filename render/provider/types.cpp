#include "render/provider/types.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend::types {

const std::vector<const ResourceType*>& all() {
  static const std::vector<const ResourceType*> table = {&kPushSecret,
                                                         &kExternalSecret,
                                                         &kProviderConfig,
                                                         &kContactPoint,
                                                         &kRuleGroup,
                                                         &kAccessPolicy,
                                                         &kPolicyToken,
                                                         &kApplicationProduct,
                                                         &kDatabaseProduct,
                                                         &kKubernetesProduct,
                                                         &kPlugin,
                                                         &kStack,
                                                         &kServiceAccount,
                                                         &kAccountToken,
                                                         &kReport,
                                                         &kRole,
                                                         &kAssignment,
                                                         &kAssignmentItem,
                                                         &kSecureValue,
                                                         &kPipeline,
                                                         &kK6Installation,
                                                         &kLoadTest,
                                                         &kK6Project,
                                                         &kK6Zones,
                                                         &kK6Limits,
                                                         &kK6Schedule,
                                                         &kWebhook,
                                                         &kConnection,
                                                         &kDashboard,
                                                         &kDashboardPermission,
                                                         &kDataSource,
                                                         &kFolder,
                                                         &kFolderPermission,
                                                         &kPreferences,
                                                         &kRepository,
                                                         &kSsoSettings,
                                                         &kTeam,
                                                         &kSlo,
                                                         &kCheck,
                                                         &kCheckAlerts,
                                                         &kSmInstallation};
  return table;
}

std::string file_prefix(const ResourceType& type) {
  const auto first = std::ranges::find(all(), type.kind, &ResourceType::kind);
  // The two Installations were released with plain names, and their objects' names never meet.
  const bool plain = first == all().end() || (*first)->group == type.group ||
                     (type.group == kSmInstallation.group && type.kind == kSmInstallation.kind);
  return lower_case(type.kind) + (plain ? "" : "." + type.group.substr(0, type.group.find('.')));
}

}  // namespace stackvend::types
