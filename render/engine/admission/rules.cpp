#include "render/engine/admission/rules.hpp"

#include <algorithm>

#include "render/engine/admission/named_secrets.hpp"
#include "render/engine/admission/tenancy.hpp"
#include "render/engine/pacing/sections.hpp"
#include "render/lifecycle/access.hpp"
#include "render/lifecycle/orphans.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kDefaultRemovalLimit = 5;

}  // namespace

const Section<std::size_t>& removal_limit_section() {
  static const Section<std::size_t> section{
      {.field = field::integer("removalLimit",
                               "If more stacks than this are removed at once, or more requests whose removal deletes "
                               "something, all are held; 5 if left out.")
                    .at_least(0)}};
  return section;
}

const std::vector<const PolicySection*>& policy_sections() {
  static const std::vector<const PolicySection*> all = [] {
    std::vector<const PolicySection*> sections = {&authorization_section(),   &removal_limit_section(),
                                                  &namespace_owner_section(), &unlisted_namespaces_section(),
                                                  &email_domains_section(),   &access_removal_section(),
                                                  &freeze_section(),          &rollout_section(),
                                                  &request_secrets_section(), &cleared_orphans_section()};
    for (const Kind& kind : kinds())
      for (const PolicySection* section : kind.policy)
        if (std::ranges::find(sections, section) == sections.end()) sections.push_back(section);
    return sections;
  }();
  return all;
}

Review review_of(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec, const Record* record,
                 const Policy& policy, Time now) {
  const auto intent = kind.deletion ? kind.deletion->intent({kind.spec, spec}) : std::nullopt;
  return intent ? judge_review(*intent, authorization_for(kind, id, uid, spec), record, policy, now) : Review();
}

Authorization authorization_for(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec) {
  return {id.namespace_, id.name, uid, kind.deletion->profile({kind.spec, spec})};
}

std::size_t removal_limit(const Policy& policy) {
  if (!policy.contents(removal_limit_section()).whole.faults.empty()) return 0;
  return policy.valid_value(removal_limit_section()).value_or(kDefaultRemovalLimit);
}

}  // namespace stackvend
