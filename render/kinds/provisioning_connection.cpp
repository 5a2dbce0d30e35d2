#include <algorithm>
#include <array>
#include "render/kit/git_connection.hpp"
#include "render/lifecycle/withdrawal.hpp"

namespace stackvend {
namespace {

enum class Step {
  PreparingConnection,
  ConnectionDeleting,
  ConnectionDeletionUnproven,
  SecurevalueArming,
  SecurevalueDeleting,
  SecurevalueDeletionUnproven,
};
// In the order of the enum. These words are part of the ledger's format.
constexpr std::array kSteps = {"PreparingConnection", "ConnectionDeleting",  "ConnectionDeletionUnproven",
                               "SecurevalueArming",   "SecurevalueDeleting", "SecurevalueDeletionUnproven"};
constexpr const char* kStepKey = "deletionPhase";

Lookup look_up(const Record& record, const Child& child, const Observation& observed) {
  return observed.look(child.key(record.id.namespace_));
}

// The provider overwrites the external name of these kinds, so the UID identifies them.
bool prepared(const Child& child, const Lookup& seen) {
  return seen.fact(types::kConnection.uid) == child.name && seen.fact(Fact::ManagementPolicies) == "*" &&
         std::ranges::count(seen.object->finalizers, "finalizer.managedresource.crossplane.io") > 0;
}

std::string to_be_prepared(const Child& child) {
  return name_of(child) + " to permit Delete and to have the provider's finalizer";
}

Evidence evidence(const Record& record, const Observation& observed) {
  const Child connection = connection_children(record.id.name).connection;
  const Lookup seen = look_up(record, connection, observed);
  if (seen.presence == Presence::Unknown)
    return {Evidence::Verdict::Unknown, "a current view of " + name_of(connection)};
  if (!prepared(connection, seen) || seen.object->terminating ||
      seen.fact(Fact::LifecycleEpoch) != std::to_string(record.decommission.epoch))
    return {Evidence::Verdict::Lacking, to_be_prepared(connection)};
  return {Evidence::Verdict::Met, name_of(connection) + " permits Delete and has the provider's finalizer."};
}

// One pass of Deleting. Each function returns what it waits for.
class Deleter {
 public:
  Deleter(Record& record, const Observation& observed)
      : record_(record),
        observed_(observed),
        children_(connection_children(record.id.name)),
        connection_(look_up(record, children_.connection, observed)),
        value_(look_up(record, children_.secure_value, observed)),
        previous_(named<Step>(record.recall(kStepKey).value_or(""), kSteps)) {}

  std::optional<std::string> step() {
    if (connection_.presence == Presence::Unknown || value_.presence == Presence::Unknown)
      return "a current view of the cluster";
    if (connection_.present()) return delete_connection();
    if (previous_ == Step::SecurevalueDeletionUnproven) return unproven(*previous_, children_.secure_value);
    // External Secrets would make the Connection again.
    std::optional<std::string> leaving = withdraw({&children_.maker, &children_.connection});
    if (previous_ != Step::ConnectionDeleting && previous_ != Step::SecurevalueArming &&
        previous_ != Step::SecurevalueDeleting)
      return unproven(Step::ConnectionDeletionUnproven, children_.connection);
    return leaving ? leaving : delete_secure_value();
  }

 private:
  std::optional<std::string> delete_connection() {
    if (value_.absent()) return name_of(children_.secure_value) + ", which is missing, to be applied again";
    if (published(children_.connection) && !prepared(children_.connection, connection_))
      return enter(Step::PreparingConnection, to_be_prepared(children_.connection));
    if (previous_ != Step::ConnectionDeleting) return enter(Step::ConnectionDeleting, std::nullopt);
    return withdraw({&children_.maker, &children_.connection});
  }

  std::optional<std::string> delete_secure_value() {
    const Child& value = children_.secure_value;
    if (value_.absent() && previous_ != Step::SecurevalueDeleting)
      return unproven(Step::SecurevalueDeletionUnproven, value);
    ChildRecord* child = published(value);
    if (child && value_.present() && (previous_ == Step::ConnectionDeleting || !prepared(value, value_))) {
      child->protection = Protection::Released;
      child->epoch = record_.decommission.epoch;
      return enter(Step::SecurevalueArming, to_be_prepared(value));
    }
    if (previous_ != Step::SecurevalueDeleting) return enter(Step::SecurevalueDeleting, std::nullopt);
    return withdraw({&value, &children_.credential});
  }

  // Its manifest goes, or Argo CD would create it again.
  std::optional<std::string> unproven(Step step, const Child& vanished) {
    withdraw({&vanished});
    record_.left_behind.insert({vanished.type->kind, vanished.name});
    return enter(step, "an operator: " + name_of(vanished) +
                           " left the cluster before its turn, so it may still exist in Grafana. Check there, then "
                           "remove the authorization to orphan what remains");
  }

  std::optional<std::string> enter(Step step, std::optional<std::string> awaited) {
    record_.memory.entries[kStepKey] = word_of(step, kSteps);
    return awaited;
  }

  ChildRecord* find(const Child& child) const {
    const auto found = std::ranges::find_if(record_.children,
                                            [&](const ChildRecord& each) { return each.is(*child.type, child.name); });
    return found == record_.children.end() ? nullptr : &*found;
  }

  ChildRecord* published(const Child& child) const {
    ChildRecord* found = find(child);
    return found && found->standing == Standing::Published ? found : nullptr;
  }

  std::optional<std::string> withdraw(std::initializer_list<const Child*> children) {
    std::vector<ChildRecord*> leaving;
    for (const Child* child : children)
      if (ChildRecord* found = find(*child)) leaving.push_back(found);
    return withdraw_in_order(record_, leaving, observed_, Time());  // the time matters only to tokens
  }

  Record& record_;
  const Observation& observed_;
  ConnectionChildren children_;
  Lookup connection_;
  Lookup value_;
  std::optional<Step> previous_;
};

std::string phase_of(const Record& record) {
  switch (record.decommission.stage) {
    case Stage::Armed:
    case Stage::DeletionReady:
      return "PreparingConnection";
    case Stage::ClaimsCleared:
      return "Armed";
    case Stage::Deleting:
      return record.recall(kStepKey).value_or("Armed");
    case Stage::Deleted:
      return "Complete";
    default:
      return "Retained";
  }
}

}  // namespace

DeletionRules connection_deletion_rules() {
  return {.intent =
              [](const Spec& spec) {
                const bool wanted = spec.as<GitConnection>().external_resources == ExternalResources::Delete;
                return wanted ? std::optional(DeletionIntent()) : std::nullopt;
              },
          .profile = [](const Spec&) { return std::string("provisioning-connection"); },
          .evidence = evidence,
          .step = [](Record& record, const Observation& observed) { return Deleter(record, observed).step(); }};
}

void describe_connection(const Spec& /*accepted*/, const Record& record, const Observation& /*observed*/,
                         Details& details) {
  const std::string phase = phase_of(record);
  details.shown["decommission"] = {{"mode", phase == "Retained" ? "Retain" : "Delete"},
                                   {"authorized", phase != "Retained"},
                                   {"phase", phase},
                                   {"complete", phase == "Complete"}};
}

namespace {

struct ConnectionRequest {
  GitConnection connection;
  SecretStore store;

  void render(Rendering& out) const {
    ConnectionChildren children = connection_children(out.name());
    children.maker.deletion = children.connection.deletion = Deletion::WhenArmed;
    children.secure_value.deletion = Deletion::InItsStep;
    render_connection(connection, children, store, out.stack(), out.require_references(), out);
  }
};

Renderer admit_connection(const Admission& in) {
  ConnectionRequest request{in.spec.as<GitConnection>(), secret_store(in.policy, in.findings)};
  check_git_key(request.connection.private_key.store_path, in.policy, in.findings, "spec.credential.remoteRef.key");
  return request;
}

}  // namespace

Kind provisioning_connection_kind() {
  std::vector<Field> fields = connection_fields();
  fields.insert(fields.begin(), stack_ref());
  return {.name = "GrafanaProvisioningConnection",
          .spec = field::object("spec", "A GitHub App that a stack's Git Sync signs in with.", std::move(fields)),
          .policy = {&secret_store_section(), &secret_prefix_section(), &git_key_prefix_section()},
          .admit = admit_connection,
          .describe = describe_connection,
          .deletion = connection_deletion_rules()};
}

}  // namespace stackvend
