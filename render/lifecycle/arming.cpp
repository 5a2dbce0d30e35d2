#include "render/lifecycle/arming.hpp"

#include <algorithm>
#include <format>

namespace stackvend {
namespace {

std::vector<Authorization> decode_authorizations(const Json& list) {
  std::vector<Authorization> complete;
  for (const Json& json : list) {
    Authorization entry{json.value("namespace", ""), json.value("name", ""), json.value("uid", ""),
                        json.value("profile", "")};
    if (!entry.namespace_.empty() && !entry.name.empty() && !entry.uid.empty() && !entry.profile.empty())
      complete.push_back(std::move(entry));
  }
  return complete;
}

}  // namespace

const Section<std::vector<Authorization>>& authorization_section() {
  using namespace field;
  static const Section<std::vector<Authorization>> section{
      {.shape = PolicySection::Shape::Concatenated,
       .field = list("deletionAuthorizations",
                     "The requests that may be armed for deletion. An entry with an empty field authorizes nothing.",
                     object({text("namespace", "The request's namespace."), text("name", "The request's name."),
                             text("uid", "The request's UID, as status shows it."),
                             text("profile", "A stack's spec.profile; provisioning-connection for a connection.")}))},
      decode_authorizations};
  return section;
}

Review judge_review(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec,
                    const Record* record, const Policy& policy, Time now) {
  Review review{.intent = kind.deletion ? kind.deletion->intent(spec) : std::nullopt};
  if (!review.intent) return review;
  const std::vector<Authorization> all =
      policy.valid_value(authorization_section()).value_or(std::vector<Authorization>());
  review.authorized = std::ranges::any_of(all, [&](const Authorization& entry) {
    return entry == Authorization{id.namespace_, id.name, uid.empty() ? entry.uid : uid, kind.deletion->profile(spec)};
  });
  review.due = !uid.empty() && (!review.intent->deadline || has_passed(*review.intent->deadline, now, record));
  return review;
}

std::string authorization_entry(const Authorization& authorization) {
  return std::format(R"(- {{namespace: "{}", name: "{}", uid: "{}", profile: "{}"}})", authorization.namespace_,
                     authorization.name, authorization.uid, authorization.profile);
}

bool has_passed(Time deadline, Time now, const Record* record) {
  return now >= deadline || (record && record->recall(kPassedDeadlineKey) == format_time(deadline));
}

}  // namespace stackvend
