#include "render/provider/kept_fields.hpp"
#include "render/provider/outside_type.hpp"

#include <utility>

namespace stackvend {
namespace {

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

KeptField& at(KeptField& root, std::string_view path) {
  const std::size_t space = path.find(' ');
  KeptField& next = root.children[std::string(path.substr(0, space))];
  return space == std::string_view::npos ? next : at(next, path.substr(space + 1));
}

KeptField field_of(const KeptFact& kept, Fact fact) {
  if (!kept.columns) return {FieldRole::Fact, fact};
  KeptField table{FieldRole::Table, fact};
  KeptField& row = table.children["*"] = {FieldRole::Row, fact};
  for (std::size_t i = 0; i < kept.columns->size(); ++i) row.children[kept.columns->at(i)] = {FieldRole::Cell, fact, i};
  return table;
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
    for (std::size_t i = 0; i < kept_facts().size(); ++i)
      if (const KeptFact& kept = kept_facts()[i]; !kept.path.empty())
        at(root, kept.path) = field_of(kept, static_cast<Fact>(i));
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
