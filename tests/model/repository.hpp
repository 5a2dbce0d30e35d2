#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/model/kinds.hpp"

// The requests repository of the model: some stacks with their dependants, a ladder and the policy, as plain facts.
namespace stackvend::test::model {

inline constexpr const char* kLadder = "promo";  // the names of its rungs start with this too

enum class Slip {
  None,
  UnknownField,
  WrongKind,
  Unparsable,
  // In a request that is not published yet, these would make a valid request for something else.
  WrongNamespace,
  WrongReference,
  // These read like a removal, which is held where it would delete something.
  WrongName,
  Emptied,
  Unread,
};
inline constexpr std::size_t kSlips = static_cast<std::size_t>(Slip::Unread) + 1;

// A stack and its dependants. Each of their names starts with the slug.
struct Tenant {
  std::string slug;
  std::string in_namespace;
  bool has_stack = true;
  bool sandbox = false;
  bool wants_deletion = false;
  bool telemetry = true;
  int extensions = 0;
  int title = 0;
  Slip slip = Slip::None;
  std::vector<std::optional<std::size_t>> dependants =
      std::vector<std::optional<std::size_t>>(dependant_kinds().size());  // each one's variant
  Slip dependant_slip = Slip::None;
  std::size_t slipped = 0;  // the dependant that has it
  bool moved = false;       // every request lies in another directory

  std::string authorized_uid;  // these two lie in the policy
  int rotations = 0;           // of the administrator token, asked for with rotateNow
  std::set<int> leaks;         // those of them that have revoke: true

  Slip slip_of(std::size_t dependant) const { return dependant == slipped ? dependant_slip : Slip::None; }
  Time deadline() const;
  // "Kind/name"
  std::string stack_request() const { return "GrafanaCloudStackRequest/" + slug; }
  std::string request(std::size_t dependant) const;
  bool owns(const RequestStatus& request) const { return request.id.name.starts_with(slug); }
};

struct Ladder {
  bool present = false;
  int title = 0;
  Slip slip = Slip::None;
};

struct Repository {
  std::vector<Tenant> tenants;
  Ladder ladder;
  bool has_consumers = false;  // which come and go with the ladder
  bool revokes_access = false;
  bool revokes_retired = false;
  bool other_prefix = false;
  bool other_network = false;  // unlike the prefix, that can change while a stack is armed
  bool frozen = false;
  bool rolls_out = false;  // one stack at a time
  bool policy_broken = false;
  bool stray_broken_file = false;

  FileMap files() const;
};

}  // namespace stackvend::test::model
