#include "render/kinds/stack/stack.hpp"

#include "render/kit/handover.hpp"
#include "render/lifecycle/protection.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

class StackRequest {
 public:
  explicit StackRequest(Stack stack) : stack_(std::move(stack)) {}

  void render(Rendering& out) const {
    // Slugs are global in Grafana Cloud. The two paths are kept for the stack's product requests.
    out.claim(slug_claim(stack_.slug));
    for (const char* product : {"k6", "synthetic-monitoring"})
      out.claim(store_claim(key_below(stack_.output_path, product)));
    out.remember(kOutputPathKey, stack_.output_path);
    for (const auto& [key, value] : stack_.labels) out.memory().set_label(key, value);
    out.show("allowedSubnets") = stack_.network.allowed_subnets;

    const StackGates gates = render_foundation(stack_, out);
    render_content(stack_, gates, out);
    if (stack_.expiry) render_expiry(stack_, gates.serving, out);
    warn_of_moved_credentials(out);
    warn_of_abandoned_telemetry(out);
  }

 private:
  void warn_of_moved_credentials(Rendering& out) const {
    const std::string now = placement(stack_);
    out.remember(kPlacementKey, now);
    const std::string first = out.recall("firstPlacement").value_or(out.recall(kPlacementKey).value_or(now));
    if (first == now) return;
    out.remember("firstPlacement", first);
    out.findings().warn("CredentialsMoved", "spec",
                        "the policy moved this stack's credentials from " + first + " to " + now,
                        "Move their readers, then delete any old documents: they stay valid until the tokens expire.");
  }

  void warn_of_abandoned_telemetry(Rendering& out) const {
    if (!stack_.telemetry && !out.recall("hadTelemetry")) return;
    out.remember("hadTelemetry", "true");
    if (!stack_.telemetry)
      out.findings().warn("TelemetryLeftBehind", "spec.telemetryAccess.enabled",
                          "switching telemetry off does not revoke its token or delete its stored document",
                          "Delete the access policy " + stack_.slug +
                              "-telemetry-publisher in Grafana Cloud, and the document in the secret store.");
  }

  Stack stack_;
};

void describe(const Spec& accepted, const Record& record, const Observation& observed, Details& details) {
  const std::string& slug = record.id.name;
  const std::string path = record.recall(kOutputPathKey).value_or("");
  const auto expiry = [&](const char* name, Child token) {
    token.name = record.memory.serving(token.name, token.name);
    if (const auto at = reported_expiry(observed.look(token.key(record.id.namespace_))))
      details.shown["tokenExpiries"][name] = format_time(*at);
  };
  details.shown["outputSecretPath"] = path;
  if (const auto id = record.recall(kStackIdKey)) details.shown["stack"]["id"] = *id;
  details.stack_url = record.recall(kStackUrlKey).value_or("");
  if (const auto labels = record.memory.labels(); !labels.empty()) details.shown["labels"] = labels;
  if (Json known = remembered_endpoints(record.memory); !known.is_null()) details.shown["endpoints"] = std::move(known);
  expiry("administrator", administrator_chain(slug, path).token);
  expiry("fleetManagement", fleet_management_chain(slug, path).token);
  if (!accepted.as<StackSpec>().telemetry) return;
  const CredentialChain telemetry = telemetry_chain(slug, path);
  details.shown["telemetrySecretPath"] = telemetry.push.store_path;
  expiry("telemetryPublisher", telemetry.token);
}

std::optional<DeletionIntent> deletion_intent(const Spec& spec) {
  const auto stack = spec.as<StackSpec>();
  if (stack.external_resources == ExternalResources::Retain) return std::nullopt;
  return DeletionIntent{stack.expiry ? std::optional(stack.expiry->deadline()) : std::nullopt};
}

}  // namespace

Kind stack_kind() {
  return {.name = std::string(kStackKind),
          .noun = "stack",
          .spec = stack_schema(),
          .policy = {&organization_section(), &allowed_usages_section(), &token_lifetime_section(),
                     &token_rotation_section(), &network_profile_section(), &secret_prefix_section(),
                     &secret_store_section(), &sso_section(), &incident_section(), &expiry_section(),
                     &golden_slo_section(), &retention_section(), &usage_rule_section(), &required_labels_section()},
          .admit = [](const Admission& in) -> Renderer { return StackRequest(admit_stack(in)); },
          .describe = describe,
          .deletion = DeletionRules{deletion_intent, [](const Spec& spec) { return spec.as<StackSpec>().profile; },
                                    armed_evidence}};
}

}  // namespace stackvend
