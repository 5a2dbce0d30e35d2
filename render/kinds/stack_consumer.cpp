#include "render/kit/consumer/chain.hpp"
#include "render/kit/consumer/project_profile.hpp"

namespace stackvend {
namespace {

using namespace consumer;

// It has no status of its own to show a fault in, so each one holds it.
struct StackConsumer {
  std::string profile;
  Target target;
  Credential credential;
  Consent consent;

  void render(Rendering& out) const {
    Staging staging(out, credential.identity());
    const Chain chain = render_chain(credential, {}, {}, staging);
    staging.finish(chain.minted);
    if (!staging.faults().empty()) {
      const Fault& first = staging.faults().front();
      out.findings().error(first.code, "spec.stack", first.message, first.remedy);
    } else if (!staging.migrating()) {
      // A stack or policy that was created anew has the old name, and is another one all the same.
      Values now = credential.identity();
      if (chain.stack_id) now[kStackIdKey] = *chain.stack_id;
      if (chain.policy_id) now[kPolicyIdKey] = *chain.policy_id;
      if (!out.surroundings().observed.assumed()) consent.require(out.surroundings().record, now, out.findings());
    }
  }
};

Renderer admit_consumer(const Admission& in) {
  auto request = in.spec.as<StackConsumer>();
  require_named_after_profile(in, request.profile);
  require_unreserved(in, request.profile);
  const auto credential = admit_credential(in, request.profile, request.target, "spec.stack");
  if (!credential) return request;
  request.credential = *credential;
  request.consent = Consent(in.id, in.policy);
  request.consent.require(in.record, credential->identity(), in.findings);
  return request;
}

}  // namespace

Kind stack_consumer_kind() {
  using namespace field;
  return {
      .name = "GrafanaStackConsumer",
      .spec = object("spec", "A rotating token for a stack that exists already, published to the secret store.",
                     {dns_label("profile", "An entry of the policy's stackConsumerProfiles; equal to metadata.name.")
                          .required()
                          .immutable()
                          .into(&StackConsumer::profile),
                      object("stack", "One of the profile's targets.",
                             {slug("slug", "The stack's slug.").required().immutable().into(&Target::slug),
                              region("region", "The stack's region.").required().immutable().into(&Target::region)})
                          .required()
                          .into(&StackConsumer::target)}),
      .policy = {&consumer_profile_section(), &project_profile_section(), &migration_section(),
                 &token_lifetime_section(), &token_rotation_section(), &network_profile_section(),
                 &secret_store_section()},
      .admit = admit_consumer};
}

}  // namespace stackvend
