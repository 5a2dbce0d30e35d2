#include <map>
#include <set>

#include "render/base/text.hpp"
#include "render/generate/documents.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

std::map<std::string, std::set<std::string>> plurals_by_group(bool of_provider) {
  std::map<std::string, std::set<std::string>> plurals;
  for (const OutsideType* type : outside_types())
    if ((type->traits.controller == Controller::Provider) == of_provider) plurals[type->group].insert(type->plural);
  return plurals;
}

}  // namespace

std::string cluster_role_rules() {
  std::string text =
      "# Written by `stackvend schema --format rbac`. Do not edit.\n"
      "# Its UID ties the output branch to this cluster.\n"
      "- apiGroups: [\"\"]\n  resources: [namespaces]\n  resourceNames: [kube-system]\n  verbs: [get]\n";
  for (const auto& [group, plurals] : plurals_by_group(false))
    text += "- apiGroups: [" + group + "]\n  resources: [" + join({plurals.begin(), plurals.end()}, ", ") +
            "]\n  verbs: [list, watch]\n";
  text +=
      "# For `stackvend doctor`.\n"
      "- apiGroups: [external-secrets.io]\n  resources: [clustersecretstores, secretstores]\n  verbs: [get]\n"
      "- apiGroups:\n";
  for (const auto& [group, plurals] : plurals_by_group(true)) text += "    - " + group + "\n";
  return text + "  resources: [\"*\"]\n  verbs: [list, watch]\n";
}

std::string activation_policy() {
  std::string text = R"(# Written by `stackvend schema --format activation`. Do not edit.
# Crossplane serves a managed kind only once a policy activates it. These are the kinds that stackvend renders.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: stackvend
spec:
  activate:
)";
  for (const auto& [group, plurals] : plurals_by_group(true))
    for (const std::string& plural : plurals) text += "    - " + plural + "." + group + "\n";
  return text;
}

}  // namespace stackvend
