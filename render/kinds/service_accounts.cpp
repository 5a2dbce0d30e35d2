#include <format>

#include "render/base/text.hpp"
#include "render/kit/handover.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

struct AccountProfile {
  std::string role;
  std::chrono::seconds lifetime{};
  Json permissions = Json::array();
};

const Section<AccountProfile>& account_profile_section() {
  using namespace field;
  static const Section<AccountProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("serviceAccountProfiles", "What a stack's service accounts may do. Any request may choose any entry.",
                object({nonempty("name", "What a request gives as spec.profile.").required(),
                        choice("role", "Their role in the stack.", {"None", "Viewer", "Editor", "Admin"})
                            .required()
                            .into(&AccountProfile::role),
                        duration("tokenLifetime", "At most maximumTokenLifetime.")
                            .checked(check_lifetime)
                            .required()
                            .into(&AccountProfile::lifetime),
                        list("permissions",
                             "Who may manage each account, not what it may do. An ID means another team on each stack.",
                             object("", "Give either teamId or userId.",
                                    {choice("permission", "What is granted.", {"Edit", "Admin"}).required(),
                                     nonempty("teamId", "In quotes."), nonempty("userId", "In quotes.")})
                                 .with_exactly_one_of({"teamId", "userId"}))
                            .required()
                            .into(&AccountProfile::permissions)}))
               .unique_by("name")}};
  return section;
}

struct Account {
  std::string name;
};

struct ServiceAccounts {
  std::string profile_name;
  std::vector<Account> accounts;
  AccountProfile profile;
  TokenLifetime lifetime;
  SecretStore store;

  void render(Rendering& out) const {
    const Gate open = out.require_references();
    const auto stack_path = out.known(kOutputPathKey, out.referred(kStackKind).memory.find(kOutputPathKey));
    for (const Account& account : accounts) render_account(account.name, open, stack_path, out);
    // Grafana refuses a second account of one name, so one that returns must be adopted.
    out.keep_all("id of ");
  }

  void render_account(const std::string& name, const Gate& open, const std::optional<std::string>& stack_path,
                      Rendering& out) const {
    const auto part = [&](const std::string& suffix, const ResourceType& type) {
      return Child{"service-account-" + name + suffix, &type, out.name() + "-" + name + suffix};
    };
    Child token = part("-token", types::kTeamAccountToken), managers = part("-permissions", types::kAccountPermission),
          push = part("-credentials", types::kPushSecret);
    token.secret = token.name;
    if (stack_path) push.store_path = key_below(key_below(*stack_path, "service-accounts"), name);
    if (const Complaint fault = stack_path ? store.check_key(push.store_path) : std::nullopt)
      out.findings().error("InvalidStoreKey", "spec.accounts", "the key " + in_quotes(push.store_path) + " " + *fault,
                           "Use a shorter name.");

    const Child account =
        out.following_id(part("", types::kTeamAccount), out.look(token).fact(types::kTeamAccountToken.account_id));
    const std::optional<std::string> id = managers.external_name = account.external_name;
    out.want(account, open,
             [&] { return managed(out.stack(), {{"name", name}, {"role", profile.role}, {"isDisabled", false}}); });
    const Gate created = open && Gate::on_id("account created", account, id.has_value());
    out.want(managers, created,
             [&] { return clearable({{"serviceAccountId", *id}, {"permissions", profile.permissions}}, out); });

    Handover handover(token, lifetime, out);
    for (const Child& each : handover.advance(created, push, nullptr))
      out.want(each, created, [&] {
        const TokenLifetime& minted = handover.lifetime_of(each);
        return writing_to(each.secret, managed(out.stack(), {{"serviceAccountId", *id},
                                                             {"namePrefix", account.name + "-"},
                                                             {"secondsToLive", minted.lifetime.count()},
                                                             {"earlyRotationWindowSeconds", minted.window.count()},
                                                             {"deleteOnDestroy", handover.deletes_on_destroy(each)}}));
      });
    const Child serving = handover.serving();
    out.want(push,
             created && Gate::holding("", stack_path.has_value(), {"the stack's path in the secret store"}) &&
                 when_minted(serving, out),
             [&] {
               return push_secret(store,
                                  {serving.secret, "service-account.json", push.store_path,
                                   template_object({{"service_account_token", template_secret("attribute.key")}})});
             });
    require_healthy(out, {&serving});

    Json shown = {{"name", name}, {"secretPath", push.store_path}};
    if (id) shown["id"] = *id;
    if (const std::optional<Time> expiry = reported_expiry(out.look(serving)))
      shown["tokenExpiration"] = format_time(*expiry);
    out.show("accounts").push_back(std::move(shown));
  }
};

void check_account_names(const std::vector<Account>& accounts, Findings& findings) {
  for (std::size_t i = 0; i < accounts.size(); ++i) {
    const std::string &name = accounts[i].name, field = std::format("spec.accounts[{}].name", i);
    if (name == "telemetry" || name == "fleet-management")
      findings.error("ReservedName", field, "would overwrite the Secret of the stack's own " + name + " token",
                     "Choose another name.");
    for (const Account& other : accounts)
      if (name.starts_with(other.name) &&
          matches(name.substr(other.name.size()), "^-(token(-g[0-9]+)?|permissions|credentials)$"))
        findings.error("ReservedName", field, "is the name of a part of the account " + other.name,
                       "Choose another name.");
  }
}

Renderer admit_accounts(const Admission& in) {
  require_named_after_stack(in);
  auto request = in.spec.as<ServiceAccounts>();
  check_account_names(request.accounts, in.findings);
  request.store = secret_store(in.policy, in.findings);
  const auto profile =
      in.policy.required_entry(account_profile_section(), request.profile_name, in.findings, "spec.profile");
  if (!profile) return request;
  request.profile = *profile;
  request.lifetime = rotated_lifetime(profile->lifetime, "the profile's tokenLifetime", in.policy, in.findings);
  require_within_ceiling(profile->lifetime, "spec.profile", in.policy, in.findings);
  return request;
}

}  // namespace

Kind service_accounts_kind() {
  using namespace field;
  return {.name = "GrafanaServiceAccounts",
          .spec = object(
              "spec", "A stack's service accounts, each with a token in the secret store. It is named after its stack.",
              {stack_ref(),
               dns_label("profile", "An entry of the policy's serviceAccountProfiles.")
                   .required()
                   .immutable()
                   .into(&ServiceAccounts::profile_name),
               list("accounts", "One that is taken off this list stays enabled, and its token works until it expires.",
                    object({dns_label("name", "Its name in Grafana.").at_least(3).required().into(&Account::name)}))
                   .between(1, 20)
                   .unique_by("name")
                   .required()
                   .into(&ServiceAccounts::accounts)}),
          .policy = {&account_profile_section(), &token_lifetime_section(), &token_rotation_section(),
                     &secret_store_section()},
          .admit = admit_accounts,
          .lingering = [](const Spec& spec) {
            std::vector<Lingering> all;
            for (const Account& account : spec.as<ServiceAccounts>().accounts)
              all.push_back({"the service account " + account.name, true, "stays enabled with a working token",
                             "Disable or delete it there."});
            return all;
          }};
}

}  // namespace stackvend
