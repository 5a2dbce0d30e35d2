#include "render/engine/admission/rules.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kDefaultRemovalLimit = 5;

const Section<std::size_t>& removal_limit_section() {
  static const Section<std::size_t> section{
      {.field = field::integer("removalLimit",
                               "If more stacks than this are removed at once, or more requests whose removal deletes "
                               "something, all are held; 5 if left out.")
                    .at_least(0)}};
  return section;
}

struct NamespaceOwner {
  std::vector<std::string> paths;
};

const Section<NamespaceOwner>& namespace_owner_section() {
  using namespace field;
  static const Section<NamespaceOwner> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("namespaceOwners", "A namespace that is listed takes requests only from matching directories.",
                     object({dns_label("namespace", "The namespace.").required(),
                             list("paths", "Globs over the directories under enabled/, such as enabled/payments-*.",
                                  nonempty())
                                 .required()
                                 .into(&NamespaceOwner::paths)}))
                    .unique_by("namespace")}};
  return section;
}

}  // namespace

const std::vector<const PolicySection*>& policy_sections() {
  static const std::vector<const PolicySection*> all = [] {
    std::vector<const PolicySection*> sections = {&authorization_section(), &removal_limit_section(),
                                                  &namespace_owner_section()};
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

bool check_namespace_owner(Candidate& candidate, const Policy& policy) {
  const auto owner =
      policy.entry(namespace_owner_section(), candidate.id.namespace_, candidate.findings, "metadata.namespace");
  if (!owner) return true;
  const std::string& directory = candidate.folder->path;
  const std::string name = directory.substr(directory.find('/') + 1);
  for (const std::string& glob : owner->paths)
    for (const std::string& form : {directory, directory + "/", name, name + "/"})
      if (matches_glob(form, glob)) return true;
  candidate.findings.error("NamespaceNotOwned", "metadata.namespace",
                           "the namespace " + candidate.id.namespace_ + " takes no requests from " + directory,
                           owner->paths.empty()
                               ? "Use another namespace."
                               : "Move the request to " + join(owner->paths, " or ") + ", or use another namespace.");
  return false;
}

std::size_t removal_limit(const Policy& policy) {
  if (!policy.contents(removal_limit_section()).whole.faults.empty()) return 0;
  return policy.valid_value(removal_limit_section()).value_or(kDefaultRemovalLimit);
}

}  // namespace stackvend
