// The stack itself and its three credential chains.
#include "render/base/text.hpp"
#include "render/kinds/stack/stack.hpp"
#include "render/kit/handover.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

struct PolicyWording {
  std::string memory_key;
  std::string policy_title;
  std::string token_title;
  std::string token_prefix;
  std::vector<std::string> scopes;
};

class Foundation {
 public:
  Foundation(const Stack& stack, Rendering& out)
      : stack_(stack),
        out_(out),
        administrator_(administrator_chain(stack.slug, stack.output_path)),
        fleet_(fleet_management_chain(stack.slug, stack.output_path)),
        telemetry_(telemetry_chain(stack.slug, stack.output_path)),
        credentials_{.logical_name = "instance-credentials",
                     .type = &types::kExternalSecret,
                     .name = stack.slug + "-provider-credentials",
                     .wave = Wave::Credential,
                     .secret = stack.slug + "-provider-credentials"} {}

  StackGates render() {
    Child stack = lifecycle_child("stack", types::kStack, stack_.slug, Wave::Stack, stack_.slug + "-stack-details");
    stack.external_name = stack_.slug;

    render_stack(stack);
    render_administrator();
    // It fails until the documents that it reads are in the store.
    credentials_.may_be_unsynced = !out_.look(administrator_.push).ready() || !out_.look(fleet_.push).ready();
    credentials_.refresh_for = leaked_tokens();
    render_provider(stack, credentials_);
    render_fleet();
    if (stack_.telemetry) render_telemetry();
    report_tokens();
    return {out_.when_ready("stack ready", {&stack}), out_.when_ready("stack serving", {&stack, &credentials_})};
  }

 private:
  Json in_organization(Json for_provider) const {
    return managed(stack_.organization_provider, std::move(for_provider));
  }

  // The provider must not go on with a revoked token until the next hourly refresh.
  std::string leaked_tokens() const {
    std::vector<std::string> names;
    for (const Child* token : {&administrator_.token, &fleet_.token})
      if (const auto state = out_.remembered().token(token->name); state && state->last_leaked > 0)
        names.push_back(of_generation(token->name, state->last_leaked));
    return join(names, " ");
  }

  void render_stack(const Child& child) {
    out_.want(child, {}, [&] {
      Json labels = stack_.labels;
      labels.update({{"provisioner", "crossplane"}, {"usage", stack_.usage}, {"profile", stack_.profile}});
      return writing_to(child.secret, in_organization({{"name", stack_.display_name},
                                                       {"slug", stack_.slug},
                                                       {"regionSlug", stack_.region},
                                                       {"deleteProtection", true},
                                                       {"waitForReadiness", true},
                                                       {"waitForReadinessTimeout", "10m0s"},
                                                       {"labels", labels}}));
    });
    std::optional<std::string> in_realm = out_.look(fleet_.issuer).fact(types::kAccessPolicy.realm_id);
    if (!in_realm) in_realm = out_.look(telemetry_.issuer).fact(types::kAccessPolicy.realm_id);
    stack_id_ = out_.known(kStackIdKey, out_.look(child).fact(Fact::Id), in_realm);
    out_.known(kStackUrlKey, out_.look(child).fact(types::kStack.url));
    endpoints_ = note_endpoints(child, out_);
  }

  // Returns the token to push.
  Child render_token(const CredentialChain& chain, const Gate& gate, const Child* reader,
                     const std::function<Json(const TokenLifetime&)>& for_provider) {
    Handover handover(chain.token, stack_.lifetime, out_);
    for (const Child& token : handover.advance(gate, chain.push, reader))
      out_.want(token, gate, [&] {
        Json fields = for_provider(handover.lifetime_of(token));
        fields["deleteOnDestroy"] = handover.deletes_on_destroy(token);
        return writing_to(token.secret, in_organization(std::move(fields)));
      });
    return serving_tokens_.emplace_back(handover.serving());
  }

  void render_administrator() {
    const auto& [account, token, push] = administrator_;
    out_.want(account, {}, [&] {
      return in_organization({{"cloudStackRef", {{"name", stack_.slug}}},
                              {"name", "Grafana vending controller"},
                              {"role", "Admin"},
                              {"isDisabled", false}});
    });
    const auto id = out_.known("serviceAccountId", out_.look(account).fact(Fact::Id),
                               out_.look(token).fact(types::kAccountToken.account_id));
    const Child serving = render_token(administrator_, Gate::on_id(kIdsGate, account, id.has_value()), &credentials_,
                                       [&](const TokenLifetime& minted) {
                                         return Json({{"namePrefix", "grafana-vending-"},
                                                      {"secondsToLive", minted.lifetime.count()},
                                                      {"earlyRotationWindowSeconds", minted.window.count()},
                                                      {"stackSlug", stack_.slug},
                                                      {"serviceAccountId", *id}});
                                       });
    out_.want(push, when_minted(serving, out_), [&] {
      return push_secret(stack_.store, {serving.secret, "vending.json", push.store_path, administrator_document()});
    });
  }

  std::string administrator_document() const {
    return template_object({{"stack_name", template_literal(stack_.display_name)},
                            {"stack_slug", template_literal(stack_.slug)},
                            {"stack_url", template_literal("https://" + stack_.slug + ".grafana.net")},
                            {"stack_region", template_literal(stack_.region)},
                            {"organization", template_literal(stack_.organization)},
                            {"usage", template_literal(stack_.usage)},
                            {"change_reference", template_literal(stack_.change_reference)},
                            {"configuration_item_reference", template_literal(stack_.configuration_item_reference)},
                            {"stack_service_account_token", template_secret("attribute.key")},
                            {"telemetry_access_policy_secret_path",
                             template_literal(stack_.telemetry ? telemetry_.push.store_path : "")}});
  }

  void render_provider(const Child& stack, const Child& credentials) {
    out_.want({.logical_name = "provider-config",
               .type = &types::kProviderConfig,
               .name = stack_.slug,
               .wave = Wave::Credential},
              {}, [&] {
                Json spec = provider_config(stack_.namespace_, credentials.secret, "credentials");
                spec["stackSecretRef"] = {{"name", stack.secret}, {"namespace", stack_.namespace_}};
                return spec;
              });
    out_.want(credentials, {}, [&] {
      const std::string document = template_object({{"auth", "{{ .stackServiceAccountToken | toJson }}"},
                                                    {"url", "{{ .stackURL | toJson }}"},
                                                    {"fleet_management_auth", "{{ .fleetManagementAuth | toJson }}"}});
      return external_secret(stack_.store, credentials.secret,
                             {{"stackServiceAccountToken", stack_.output_path, "stack_service_account_token"},
                              {"stackURL", stack_.output_path, "stack_url"},
                              {"fleetManagementAuth", fleet_.push.store_path, "fleet_management_auth"}},
                             {{"credentials", document}});
    });
  }

  // Returns the gate on the policy's ID, and the token to push.
  std::pair<Gate, Child> render_policy_and_token(const CredentialChain& chain, const Child* reader,
                                                 const PolicyWording& wording) {
    out_.imply(access_policy_claim(chain.issuer.name, stack_.organization_provider, stack_.region));
    out_.want(chain.issuer, {}, [&] {
      // The list is atomic: a reference that stayed beside the resolved ID would have Argo CD erase it for ever.
      Json realm = {{"type", "stack"}};
      if (stack_id_)
        realm["identifier"] = *stack_id_;
      else
        realm["stackRef"]["name"] = stack_.slug;
      return in_organization(access_policy({chain.issuer.name, wording.policy_title + stack_.slug, stack_.region,
                                            wording.scopes, realm, stack_.network}));
    });
    const auto id = out_.known(wording.memory_key, out_.look(chain.issuer).fact(types::kAccessPolicy.policy_id),
                               out_.look(chain.token).fact(types::kPolicyToken.policy_id));
    const Gate gate = Gate::on_id(kIdsGate, chain.issuer, id.has_value());
    return {gate, render_token(chain, gate, reader, [&](const TokenLifetime& minted) {
              return policy_token(
                  {*id, wording.token_title + stack_.slug, stack_.slug + wording.token_prefix, stack_.region, minted});
            })};
  }

  void render_fleet() {
    const auto [policy_known, token] = render_policy_and_token(fleet_, &credentials_,
                                                               {"fleetPolicyId",
                                                                "Fleet Management for ",
                                                                "Fleet Management token for ",
                                                                "-fleet-management-",
                                                                {"fleet-management:read", "fleet-management:write"}});
    out_.want(fleet_.push,
              policy_known &&
                  Gate::on_id(kIdsGate, {.type = &types::kStack, .name = stack_.slug}, stack_id_.has_value()) &&
                  when_minted(token, out_),
              [&] {
                const std::string auth = R"({{ printf "%s:%s" )" + template_literal(*stack_id_) + " " +
                                         template_value("attribute.token") + " | toJson }}";
                return push_secret(stack_.store, {token.secret, "fleet-management.json", fleet_.push.store_path,
                                                  template_object({{"fleet_management_auth", auth}})});
              });
  }

  void render_telemetry() {
    const auto [policy_known, token] =
        render_policy_and_token(telemetry_, nullptr,
                                {"telemetryPolicyId",
                                 "Telemetry publisher for ",
                                 "Telemetry publisher token for ",
                                 "-telemetry-",
                                 {"stacks:read", "metrics:write", "logs:write", "traces:write"}});
    out_.want(telemetry_.push, when_minted(token, out_), [&] {
      return push_secret(stack_.store,
                         {token.secret, "telemetry.json", telemetry_.push.store_path,
                          policy_token_document(stack_.slug, stack_.region, telemetry_.issuer.name, endpoints_)});
    });
  }

  void report_tokens() {
    std::vector<const Child*> expected;
    expected.reserve(serving_tokens_.size());
    for (const Child& token : serving_tokens_) expected.push_back(&token);
    out_.show("credentialHealth") = to_string(require_healthy(out_, expected));
  }

  static constexpr const char* kIdsGate = "IDs assigned";

  const Stack& stack_;
  Rendering& out_;
  CredentialChain administrator_;
  CredentialChain fleet_;
  CredentialChain telemetry_;
  Child credentials_;
  std::vector<Child> serving_tokens_;
  std::optional<std::string> stack_id_;
  std::map<std::string, std::string> endpoints_;
};

}  // namespace

StackGates render_foundation(const Stack& stack, Rendering& out) { return Foundation(stack, out).render(); }

}  // namespace stackvend
