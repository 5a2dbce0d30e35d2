#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/base/time.hpp"
#include "render/input/fields/field.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {

enum class SsoMode { Enforced, CreateOnly, ObserveOnly, Disabled };

struct Plugin {
  std::string slug;
  std::string version;
};

struct MonthlyReport {
  std::vector<std::string> recipients;
  std::string reply_to;
};

struct IncidentIntegration {
  std::string profile;
  Reconcile template_mode = Reconcile::CreateOnly;
};

struct Expiry {
  Time deadline;    // the latest of expiresAt and every extension
  Json extensions;  // as written
};

struct StackSpec {
  std::string display_name;
  std::string slug;
  std::string region;
  std::string usage;
  std::string organization;
  std::string profile;
  std::string change_reference;
  std::string configuration_item_reference;
  bool wants_deletion = false;
  bool baseline = true;
  bool telemetry = true;
  bool application_observability = false;
  bool kubernetes_observability = false;
  bool database_observability = false;
  std::vector<Plugin> plugins;
  Reconcile dashboards = Reconcile::CreateOnly;
  Reconcile home_preference = Reconcile::CreateOnly;
  SsoMode sso_mode = SsoMode::Disabled;
  std::string sso_profile;
  std::optional<MonthlyReport> report;
  std::optional<IncidentIntegration> incident;
  std::optional<std::string> retention_class;
  std::optional<Expiry> expiry;
};

Field stack_schema();
// spec.lifecycle, which connections have too.
Field lifecycle_field();
StackSpec decode_stack(const Json& validated);

}  // namespace stackvend
