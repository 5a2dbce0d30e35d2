#include "render/kit/consumer/chain.hpp"

#include "render/base/text.hpp"
#include "render/kit/handover.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/managed.hpp"
#include "render/provider/types.hpp"

namespace stackvend::consumer {
namespace {

constexpr const char* kFindEditor = "Argo CD puts back what is published; find out what else writes to the object.";

std::string logical(const char* role) { return std::string("stack-consumer-") + role; }

// What shows that a live observer is not looking at `target`.
std::optional<std::string> wrong_stack(const Lookup& seen, const Target& target) {
  const std::optional<std::string> id = seen.fact(Fact::Id);
  // The provider may replace an external name with its own ID.
  const std::optional<std::string> external_name = seen.fact(Fact::ExternalName);
  if (external_name != target.slug && (!id || external_name != id)) return "has another external name";
  if (!id) return std::nullopt;
  if (seen.fact(types::kStack.slug) != target.slug) return "reports another slug";
  if (seen.fact(types::kStack.region) != target.region) return "reports another region";
  if (!positive_integer(*id)) return "reports an ID that is not a positive integer";
  return std::nullopt;
}

class ChainRenderer {
 public:
  ChainRenderer(const Credential& credential, const ChainRules& rules, Staging& staging)
      : credential_(credential),
        rules_(rules),
        staging_(staging),
        children_(credential),
        handover_(children_.token, credential.lifetime, staging.out()) {
    children_.token = handover_.serving();
    staging.put_on_central_side(children_.observer);
  }

  Chain render(const Gate& before) {
    find_stack_id();
    const Gate identified = before && id_gate(children_.observer, chain_.stack_id) && view_gate();
    staging_.carry_id(kPolicyIdKey);
    if (identified.open()) find_policy_id();
    staging_.out().imply(
        access_policy_claim(children_.policy.name, credential_.profile.provider, credential_.target.region));
    render_policy(identified);
    chain_.minted = identified && Gate::on_id("policy created", children_.policy, chain_.policy_id.has_value());
    render_token();
    require_healthy(staging_.out(), {&children_.token});
    return chain_;
  }

 private:
  // Without a view of these, nothing shows whether they are still ours.
  Gate view_gate() const {
    for (const Child* child : {&children_.policy, &children_.token, &children_.push})
      if (staging_.out().published(*child) && staging_.live(*child).presence == Presence::Unknown)
        return Gate::holding("stack observed", false, Blocker::on("a current view of ", *child));
    return Gate::holding("stack observed", true, {});
  }

  // `lost` should report the ID that `source` was rendered with.
  std::optional<std::string> recover(const char* key, const Child& lost, const Child& source, Fact fact) {
    const Lookup seen = staging_.live(source);
    if (!rules_.recovers_ids || staging_.migrating() || !seen.present() ||
        staging_.live(lost).presence == Presence::Unknown)
      return std::nullopt;
    std::optional<std::string> id = seen.fact(fact);
    const bool usable = id && (fact != types::kAccessPolicy.realm_id || positive_integer(*id)) &&
                        staging_.out().recall(key).value_or(*id) == *id;
    if (!usable) {
      staging_.report({Side::Central, "IdNotRecoverable",
                       name_of(lost) + " gives no ID, and " + name_of(source) + " does not hold the published one",
                       "Every child is held as it is; see both objects (kubectl describe).", true});
      return std::nullopt;
    }
    staging_.report({Side::Central, "IdRecovered",
                     name_of(lost) + " gives no ID, so the one in " + name_of(source) + " is used",
                     "See the first object's conditions (kubectl describe)."});
    return id;
  }

  void find_stack_id() {
    staging_.carry_id(kStackIdKey);
    const std::size_t faults_before = staging_.faults().size();
    chain_.stack_id = render_observer(children_.observer, credential_.target, credential_.profile.provider, staging_);
    // A provider that restarts can blank the ID alone, which casts no doubt on the rest of the status.
    const Lookup seen = staging_.live(children_.observer);
    const std::string& slug = credential_.target.slug;
    chain_.doubts_observer = !chain_.stack_id && (seen.fact(Fact::Id) || staging_.faults().size() > faults_before ||
                                                  seen.fact(types::kStack.slug).value_or(slug) != slug);
    if (!chain_.stack_id)
      chain_.stack_id = recover(kStackIdKey, children_.observer, children_.policy, types::kAccessPolicy.realm_id);
  }

  void find_policy_id() {
    const Lookup seen = staging_.live(children_.policy);
    chain_.policy_id = seen.fact(types::kAccessPolicy.policy_id);
    const bool reported = chain_.policy_id.has_value();
    if (!reported)
      chain_.policy_id = recover(kPolicyIdKey, children_.policy, children_.token, types::kPolicyToken.policy_id);
    if (!chain_.policy_id) return;
    const std::string expected = credential_.target.region + ":" + *chain_.policy_id;
    children_.policy.external_name = expected;
    if (seen.fact(Fact::ExternalName).value_or(expected) != expected)
      staging_.report({Side::Central, "ChildMismatch",
                       "the external name of " + name_of(children_.policy) + " is not its region and ID",
                       "Correct the annotation crossplane.io/external-name on the live object.", !reported});
  }

  void want(const Child& child, const Gate& gate, const std::function<Json()>& spec) {
    staging_.put_on_central_side(child);
    if (const auto field = staging_.want_checked(child, gate, spec, rules_.compare).foreign)
      staging_.report({Side::Central, "ChildMismatch",
                       name_of(child) + " has a " + *field + " that was never published", kFindEditor});
  }

  void render_policy(const Gate& identified) {
    want(children_.policy, identified, [&] {
      staging_.out().remember(kStackIdKey, *chain_.stack_id);
      Json realm = {{"type", "stack"}, {"identifier", *chain_.stack_id}};
      if (!credential_.label_selector.empty()) realm["labelPolicy"] = one({{"selector", credential_.label_selector}});
      return managed(
          credential_.profile.provider,
          access_policy({children_.policy.name, "Stack consumer access for " + credential_.target.slug,
                         credential_.target.region, credential_.profile.scopes, realm, credential_.network}));
    });
    // A comparison lets extra keys pass, and each of these changes what the token reaches.
    for (const std::string& key : split(staging_.live(children_.policy).fact(Fact::RealmKeys).value_or(""), ','))
      if (key == "stackRef" || key == "stackSelector" || (key == "labelPolicy" && credential_.label_selector.empty()))
        staging_.report({Side::Central, "ChildMismatch", "the realm of " + name_of(children_.policy) + " has a " + key,
                         "Take that key off the live object."});
  }

  void render_token() {
    const ConsumerProfile& profile = credential_.profile;
    const Target& target = credential_.target;
    for (const Child& token : handover_.advance(chain_.minted, children_.push, rules_.reader))
      want(token, chain_.minted, [&] {
        staging_.out().remember(kPolicyIdKey, *chain_.policy_id);
        return writing_to(
            token.secret,
            managed(profile.provider,
                    policy_token({*chain_.policy_id, "Stack consumer token for " + target.slug, profile.consumer + "-",
                                  target.region, handover_.lifetime_of(token), handover_.deletes_on_destroy(token)})));
      });
    chain_.token = children_.token = handover_.serving();
    want(children_.push, chain_.minted && when_minted(children_.token, staging_.out()), [&] {
      return push_secret(credential_.store, {children_.token.secret, "telemetry.json", profile.output_path,
                                             policy_token_document(target.slug, target.region, children_.policy.name)});
    });
  }

  const Credential& credential_;
  const ChainRules& rules_;
  Staging& staging_;
  ChainChildren children_;
  Handover handover_;
  Chain chain_;
};

}  // namespace

Child observer_child(std::string logical_name, std::string name, const Target& target) {
  return {.logical_name = std::move(logical_name),
          .type = &types::kStack,
          .name = std::move(name),
          .external_name = target.slug,
          .wave = Wave::Stack,
          .observe_only = true};
}

std::optional<std::string> render_observer(const Child& observer, const Target& target, const std::string& provider,
                                           Staging& staging) {
  const Staging::Match match = staging.want_checked(
      observer, {},
      [&] { return managed(provider, {{"slug", target.slug}, {"regionSlug", target.region}}, Management::Observe); },
      Staging::Compare::Whole);
  const Lookup seen = staging.live(observer);
  if (staging.out().surroundings().observed.assumed()) return seen.fact(Fact::Id);
  if (!seen.present() || match.lags) return std::nullopt;
  const std::optional<std::string> wrong =
      match.foreign ? "has a " + *match.foreign + " that was never published" : wrong_stack(seen, target);
  if (!wrong) return seen.fact(Fact::Id);
  staging.report({staging.side_of(observer), "ObserverMismatch",
                  name_of(observer) + " should observe " + target.slug + " in " + target.region + ", but " + *wrong,
                  "Check the slug and the region. If the object's managementPolicies are [Observe], it is safe to "
                  "delete, and Argo CD creates it anew."});
  return std::nullopt;
}

Gate id_gate(const Child& observer, const std::optional<std::string>& id) {
  return Gate::on_id("stack observed", observer, id.has_value());
}

ChainChildren::ChainChildren(const Credential& credential)
    : observer(observer_child(logical("observed-stack"), credential.profile.consumer + "-observed-stack",
                              credential.target)),
      policy{.logical_name = logical("access-policy"),
             .type = &types::kAccessPolicy,
             .name = credential.profile.consumer + "-access-policy",
             .wave = Wave::Account},
      token{.logical_name = logical("token"),
            .type = &types::kPolicyToken,
            .name = credential.profile.consumer + "-token",
            .wave = Wave::Credential,
            .secret = credential.profile.consumer + "-credentials"},
      push{.logical_name = logical("credentials"),
           .type = &types::kPushSecret,
           .name = credential.profile.consumer + "-credentials",
           .wave = Wave::Credential,
           .store_path = credential.profile.output_path} {}

Chain render_chain(const Credential& credential, const ChainRules& rules, const Gate& before, Staging& staging) {
  return ChainRenderer(credential, rules, staging).render(before);
}

}  // namespace stackvend::consumer
