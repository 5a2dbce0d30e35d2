#include "render/kinds/registry.hpp"

#include <algorithm>

namespace stackvend {
namespace {

int depth_of(const Field& field, const std::deque<Kind>& earlier) {
  int depth = 0;
  for (const Field& member : field.members) depth = std::max(depth, depth_of(member, earlier));
  if (field.referred_kind.empty()) return depth;
  const auto referred = std::ranges::find(earlier, field.referred_kind, &Kind::name);
  if (referred == earlier.end())
    throw std::logic_error(field.referred_kind + " must be registered before its referrers");
  return referred->depth + 1;
}

void enter(std::deque<Kind>& all, Kind kind) {
  if (kind.noun.empty()) kind.noun = kind.name;
  kind.depth = depth_of(kind.spec, all);
  all.push_back(std::move(kind));
}

void collect_references(const Field& field, const Json& json, const std::string& in_namespace,
                        std::vector<Identity>& found) {
  if (!field.referred_kind.empty() && json.is_string()) {
    Identity id{field.referred_kind, in_namespace, json};
    if (!id.name.empty() && std::ranges::count(found, id) == 0) found.push_back(std::move(id));
  } else if (field.type == Field::Type::Object) {
    for (const Field& member : field.members)
      if (const auto value = json.find(member.name); value != json.end())
        collect_references(member, *value, in_namespace, found);
  } else if (!field.members.empty() && json.is_structured()) {
    for (const Json& item : json) collect_references(field.element(), item, in_namespace, found);
  }
}

}  // namespace

// Declares the function that the kind's own unit defines, and calls it.
#define REGISTER(make) \
  extern Kind make();  \
  enter(all, make())

// A kind comes after those that it refers to, so references form no circle.
static std::deque<Kind> released_kinds() {
  std::deque<Kind> all;
  REGISTER(stack_kind);
  REGISTER(custom_role_binding_kind);
  REGISTER(team_access_kind);
  REGISTER(content_access_policy_kind);
  REGISTER(fleet_pipelines_kind);
  REGISTER(k6_project_kind);
  REGISTER(synthetic_monitoring_kind);
  REGISTER(provisioning_connection_kind);
  REGISTER(provisioning_repository_kind);
  REGISTER(ladder_kind);
  REGISTER(stack_consumer_kind);
  REGISTER(project_content_kind);
  REGISTER(alerting_bundle_kind);
  REGISTER(oncall_kind);
  REGISTER(alerting_routing_kind);
  REGISTER(datasource_access_kind);
  REGISTER(service_accounts_kind);
  REGISTER(private_networks_kind);
  REGISTER(cloud_integrations_kind);
  REGISTER(frontend_observability_kind);
  REGISTER(stack_inventory_kind);
  REGISTER(machine_learning_kind);
  REGISTER(asserts_kind);
  REGISTER(assistant_governance_kind);
  REGISTER(agent_observability_kind);
  return all;
}

static std::deque<Kind>& registry() {
  static std::deque<Kind> all = released_kinds();
  return all;
}

const std::deque<Kind>& kinds() { return registry(); }

void add_kind(Kind kind) { enter(registry(), std::move(kind)); }

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(kinds(), name, &Kind::name);
  return found == kinds().end() ? nullptr : &*found;
}

std::vector<Identity> references_in(const Kind& kind, const Json& spec, const std::string& in_namespace) {
  std::vector<Identity> found;
  if (kind.depth > 0) collect_references(kind.spec, spec, in_namespace, found);
  return found;
}

}  // namespace stackvend
