#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/world.hpp"

// The requests repository of the model: one stack, its dependants and the policy, as plain facts.
namespace stackvend::test::model {

inline constexpr const char* kSlug = "shop";

struct Variant {
  std::string spec;
  Strings unwanted;  // "Kind/name" of the children that other variants have and this one lacks
};

struct DependantKind {
  std::string kind;
  std::string name;
  std::vector<Variant> variants;
};

const std::vector<DependantKind>& dependant_kinds();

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

struct Repository {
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

  std::string authorized_uid;
  bool other_prefix = false;
  bool policy_broken = false;
  bool stray_broken_file = false;

  Slip slip_of(std::size_t dependant) const { return dependant == slipped ? dependant_slip : Slip::None; }
  Time deadline() const;
  FileMap files() const;
};

}  // namespace stackvend::test::model
