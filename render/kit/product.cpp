#include "render/kit/product.hpp"

#include "render/base/text.hpp"
#include "render/provider/types.hpp"

namespace stackvend {

std::optional<ProductHost> admit_host(const Admission& in) {
  std::optional<StackSpec> stack = accepted_stack(in);
  if (!stack) return std::nullopt;
  ProductHost host{.stack = std::move(*stack), .store = secret_store(in.policy, in.findings)};
  if (const auto organization =
          in.policy.required_entry(organization_section(), host.stack.organization, in.findings, "spec.stackRef.name"))
    host.organization_provider = organization->provider_config;
  return host;
}

Gate host_gate(const Child& installation, Rendering& out) {
  const std::optional<std::string> stack_id = out.stack_id();
  const Lookup seen = out.look(installation);
  if (const auto installed_on = seen.fact(types::kK6Installation.stack_id);
      installed_on && stack_id && installed_on != stack_id)
    out.findings().error(
        "WrongStack", "spec.stackRef.name",
        "Installation " + installation.name + " reports another stack's ID than " + *stack_id,
        "Find out which is right. If the stack was created anew, remove this request and add it again.");
  if (seen.present() && seen.object->synced.status == Truth::False)
    out.findings().warn(
        "InstallationUnsynced", "spec",
        "Installation " + installation.name + " is not Synced, and the provider cannot update an installation",
        "Delete that object in the cluster, and Argo CD creates it again.");
  const Gate open = out.require_references();
  return open.as_holding() && Gate::holding(open.name, stack_id && positive_integer(*stack_id), {"the stack's ID"});
}

Child product_push(std::string logical_name, std::string name, const std::string& document, const Rendering& out) {
  return {.logical_name = std::move(logical_name),
          .type = &types::kPushSecret,
          .name = std::move(name),
          .wave = Wave::Credential,
          .store_path = key_below(out.referred(kStackKind).memory.find(kOutputPathKey).value_or(""), document),
          .shares_store_path = true};
}

}  // namespace stackvend
