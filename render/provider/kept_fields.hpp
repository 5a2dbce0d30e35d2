#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "render/model/observation.hpp"

namespace stackvend {

// What a place in a document means to the parser.
enum class FieldRole {
  None,
  // of a list or a watch event
  ListKind,
  ListVersion,
  ListContinue,
  ListItems,
  EventType,
  // of an object
  Object,
  ApiVersion,
  Kind,
  ErrorCode,
  Name,
  Namespace,
  Uid,
  ResourceVersion,
  Generation,
  Created,
  Deleted,
  Finalizer,
  ManagedBy,
  Spec,
  Fact,
  Table,  // a list that is kept as one Fact
  Row,
  Cell,
  ManagementPolicy,
  Realm,
  SyncedPushSecrets,
  Condition,
  ConditionType,
  ConditionStatus,
  ConditionReason,
  ConditionGeneration,
};

// The tree of places that are kept. Whatever has no node in it is dropped.
struct KeptField {
  FieldRole role = FieldRole::None;
  Fact fact = Fact::Id;    // for FieldRole::Fact, and the parts of a table
  std::size_t column = 0;  // of a Cell
  // By key. In a list, "0" is the first element and "*" is every element.
  std::map<std::string, KeptField, std::less<>> children;

  const KeptField* child(std::string_view name) const;
  const KeptField* element(std::size_t index) const;
};

const KeptField& object_fields();
const KeptField& list_fields();
const KeptField& event_fields();

}  // namespace stackvend
