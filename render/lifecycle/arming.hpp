#pragma once

#include <optional>
#include <string>

#include "render/kit/kind.hpp"

// Review 1: the request asks for Delete, the platform authorizes exactly that request, and any deadline has passed.
namespace stackvend {

struct Authorization {
  std::string namespace_;
  std::string name;
  std::string uid;
  std::string profile;

  bool operator==(const Authorization&) const = default;
};

const Section<std::vector<Authorization>>& authorization_section();

struct Review {
  std::optional<DeletionIntent> intent;
  bool authorized = false;
  bool due = false;

  bool complete() const { return intent && authorized && due; }
};

// An empty `uid` means that there is no ledger: it is not compared, and the review is never due.
Review judge_review(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec,
                    const Record* record, const Policy& policy, Time now);

// The line to paste under deletionAuthorizations.
std::string authorization_entry(const Authorization& authorization);

// The deadline that some pass has seen go by.
inline constexpr const char* kPassedDeadlineKey = "passedDeadline";
bool has_passed(Time deadline, Time now, const Record* record);

}  // namespace stackvend
