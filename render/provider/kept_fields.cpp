#include "render/provider/kept_fields.hpp"

#include <utility>

namespace stackvend {
namespace {

// The steps of a path are parted by spaces, as annotations have dots and slashes in their names.
constexpr std::pair<std::string_view, FieldRole> object_roles[] = {
    {"apiVersion", FieldRole::ApiVersion},
    {"kind", FieldRole::Kind},
    {"code", FieldRole::ErrorCode},
    {"metadata name", FieldRole::Name},
    {"metadata namespace", FieldRole::Namespace},
    {"metadata uid", FieldRole::Uid},
    {"metadata resourceVersion", FieldRole::ResourceVersion},
    {"metadata generation", FieldRole::Generation},
    {"metadata creationTimestamp", FieldRole::Created},
    {"metadata deletionTimestamp", FieldRole::Deleted},
    {"metadata finalizers *", FieldRole::Finalizer},
    {"metadata labels app.kubernetes.io/managed-by", FieldRole::ManagedBy},
    {"spec", FieldRole::Spec},
    {"spec managementPolicies *", FieldRole::ManagementPolicy},
    {"spec forProvider realm 0", FieldRole::Realm},
    {"status syncedPushSecrets", FieldRole::SyncedPushSecrets},
    {"status conditions *", FieldRole::Condition},
    {"status conditions * type", FieldRole::ConditionType},
    {"status conditions * status", FieldRole::ConditionStatus},
    {"status conditions * reason", FieldRole::ConditionReason},
    {"status conditions * observedGeneration", FieldRole::ConditionGeneration},
};

constexpr std::pair<std::string_view, Fact> object_facts[] = {
    {"status atProvider id", Fact::Id},
    {"status atProvider url", Fact::Url},
    {"status atProvider policyId", Fact::PolicyId},
    {"status atProvider version", Fact::Version},
    {"status atProvider uid", Fact::Uid},
    {"status atProvider expiration", Fact::Expiration},
    {"status atProvider expiresAt", Fact::ExpiresAt},
    {"status atProvider deleteProtection", Fact::DeleteProtection},
    {"status atProvider teamId", Fact::TeamId},
    {"status atProvider stackId", Fact::StackId},
    {"status atProvider stackSmApiUrl", Fact::StackSmApiUrl},
    {"status atProvider tenantId", Fact::TenantId},
    {"status atProvider slug", Fact::Slug},
    {"status atProvider regionSlug", Fact::RegionSlug},
    {"status atProvider prometheusUrl", Fact::PrometheusUrl},
    {"status atProvider prometheusRemoteEndpoint", Fact::PrometheusRemoteEndpoint},
    {"status atProvider prometheusUserId", Fact::PrometheusUserId},
    {"status atProvider logsUrl", Fact::LogsUrl},
    {"status atProvider logsUserId", Fact::LogsUserId},
    {"spec deletionPolicy", Fact::SpecDeletionPolicy},
    {"spec forProvider serviceAccountId", Fact::SpecServiceAccountId},
    {"spec forProvider accessPolicyId", Fact::SpecAccessPolicyId},
    {"spec forProvider deleteOnDestroy", Fact::SpecDeleteOnDestroy},
    {"spec forProvider teamId", Fact::SpecTeamId},
    {"spec forProvider realm 0 identifier", Fact::SpecRealmIdentifier},
    {"spec forProvider metadata uid", Fact::SpecMetadataUid},
    {"spec initProvider destinationDatasource 0 uid", Fact::SpecDatasourceUid},
    {"status syncedResourceVersion", Fact::SyncedResourceVersion},
    {"status refreshTime", Fact::RefreshTime},
    {"metadata annotations crossplane.io/external-name", Fact::ExternalName},
    {"metadata annotations crossplane.io/external-create-succeeded", Fact::CreateSucceeded},
    {"metadata annotations stackvend/lifecycle-epoch", Fact::LifecycleEpoch},
    {"metadata annotations stackvend/request", Fact::Request},
};

KeptField& at(KeptField& root, std::string_view path) {
  const std::size_t space = path.find(' ');
  KeptField& next = root.children[std::string(path.substr(0, space))];
  return space == std::string_view::npos ? next : at(next, path.substr(space + 1));
}

}  // namespace

const KeptField* KeptField::child(std::string_view name) const {
  const auto found = children.find(name);
  return found == children.end() ? nullptr : &found->second;
}

const KeptField* KeptField::element(std::size_t index) const {
  const KeptField* first = index == 0 ? child("0") : nullptr;
  return first != nullptr ? first : child("*");
}

const KeptField& object_fields() {
  static const KeptField fields = [] {
    KeptField root{.role = FieldRole::Object};
    for (const auto& [path, role] : object_roles) at(root, path).role = role;
    for (const auto& [path, fact] : object_facts) at(root, path) = {.role = FieldRole::Fact, .fact = fact};
    return root;
  }();
  return fields;
}

const KeptField& list_fields() {
  static const KeptField fields = [] {
    KeptField root;
    at(root, "kind").role = FieldRole::ListKind;
    at(root, "metadata resourceVersion").role = FieldRole::ListVersion;
    at(root, "metadata continue").role = FieldRole::ListContinue;
    at(root, "items").role = FieldRole::ListItems;
    at(root, "items *") = object_fields();
    return root;
  }();
  return fields;
}

const KeptField& event_fields() {
  static const KeptField fields = [] {
    KeptField root;
    at(root, "type").role = FieldRole::EventType;
    at(root, "object") = object_fields();
    return root;
  }();
  return fields;
}

}  // namespace stackvend
