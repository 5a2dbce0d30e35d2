#pragma once

#include <optional>

#include "render/input/policy/policy.hpp"
#include "render/model/status.hpp"

// Review 1: the request asks for Delete, the platform authorizes exactly that request, and any deadline has passed.
namespace stackvend {

const Section<std::vector<Authorization>>& authorization_section();

// A request's own half.
struct DeletionIntent {
  std::optional<Time> deadline;  // it does not arm before this
};

struct Review {
  std::optional<DeletionIntent> intent;
  bool authorized = false;
  bool due = false;

  bool complete() const { return intent && authorized && due; }
};

// `needed` has no uid where there is no ledger: that is then not compared, and the review is never due.
Review judge_review(const DeletionIntent& intent, const Authorization& needed, const Record* record,
                    const Policy& policy, Time now);

// The deadline that some pass has seen go by.
inline constexpr const char* kPassedDeadlineKey = "passedDeadline";
bool has_passed(Time deadline, Time now, const Record* record);

}  // namespace stackvend
