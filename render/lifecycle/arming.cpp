#include "render/lifecycle/arming.hpp"

#include <algorithm>

namespace stackvend {
const Section<std::vector<Authorization>>& authorization_section() {
  using namespace field;
  static const Section<std::vector<Authorization>> section{
      {.shape = PolicySection::Shape::Concatenated,
       .field = list("deletionAuthorizations",
                     "The requests that may be armed for deletion. An entry with an empty field authorizes nothing.",
                     object({text("namespace", "The request's namespace.").into(&Authorization::namespace_),
                             text("name", "The request's name.").into(&Authorization::name),
                             text("uid", "The request's UID, as status shows it.").into(&Authorization::uid),
                             text("profile", "A stack's spec.profile; provisioning-connection for a connection.")
                                 .into(&Authorization::profile)}))}};
  return section;
}

Review judge_review(const DeletionIntent& intent, const Authorization& needed, const Record* record,
                    const Policy& policy, Time now) {
  const auto names_it = [&](Authorization entry) {
    if (entry.uid.empty() || entry.profile.empty()) return false;
    if (needed.uid.empty()) entry.uid.clear();
    return entry == needed;
  };
  return {
      intent,
      std::ranges::any_of(policy.valid_value(authorization_section()).value_or(std::vector<Authorization>()), names_it),
      !needed.uid.empty() && (!intent.deadline || has_passed(*intent.deadline, now, record))};
}

bool has_passed(Time deadline, Time now, const Record* record) {
  return now >= deadline || (record && record->recall(kPassedDeadlineKey) == format_time(deadline));
}

}  // namespace stackvend
