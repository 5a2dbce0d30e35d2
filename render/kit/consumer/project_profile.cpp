#include "render/kit/consumer/project_profile.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/kit/consumer/migration.hpp"

namespace stackvend::consumer {
namespace {

using namespace field;

Field git_field() {
  std::vector<Field> fields = connection_fields();
  fields.push_back(ignored("stackRef"));
  return object("git", "A connection request's spec, without stackRef and never with Delete.", std::move(fields))
      .checked([](const GitConnection& git) -> Complaint {
        if (git.external_resources == ExternalResources::Retain) return std::nullopt;
        return "must not ask for Delete: project content is always retained";
      })
      .required()
      .into(&ProjectProfile::git);
}

Field repository_field() {
  std::vector<Field> fields = repository_fields();
  fields.insert(fields.end(), {ignored("uid"), ignored("connectionRef")});
  return object("repository", "A repository request's spec.repository, without uid and connectionRef.",
                std::move(fields))
      .checked([](const GitRepository& repository) -> Complaint {
        if (repository.sync_target != "folder") return "must have sync.target: folder";
        return check_type_block(repository);
      })
      .required()
      .into(&ProjectProfile::repository);
}

Field label_field() {
  const auto printable = [](const std::string& value) -> Complaint {
    if (!matches(value, R"(\p{Cc})")) return std::nullopt;
    return "must have no control character";
  };
  return object("projectLabel", "The token reads only series and streams that have this label.",
                {text("name", "The label's name.")
                     .matching("^[a-zA-Z_][a-zA-Z0-9_]*$", "letters, digits and underscores, with no digit first")
                     .required()
                     .into(&ProjectProfile::label_name),
                 nonempty("value", "Its exact value, on one line.")
                     .checked(printable)
                     .required()
                     .into(&ProjectProfile::label_value)})
      .required();
}

Field profile_field() {
  const auto two_stacks = [](const ProjectProfile& profile) -> Complaint {
    if (profile.project.slug != profile.central.slug) return std::nullopt;
    return "must have different slugs in projectStack and centralStack";
  };
  return object(
             "", "Name two stacks.",
             {nonempty("name", "What a request gives as spec.profile.").required().into(&ProjectProfile::name),
              dns_label("namespace", "The one namespace that may use it.").required().into(&ProjectProfile::namespace_),
              nonempty("consumerProfile",
                       "An entry of stackConsumerProfiles for the central stack, with exactly the scopes "
                       "metrics:read and logs:read. Nothing else may use it.")
                  .required()
                  .into(&ProjectProfile::consumer_profile),
              object("projectStack", "The stack that gets the content.",
                     {slug("slug", "Its slug.").required().into(&ProjectStack::slug),
                      region("region", "Its region.").required().into(&ProjectStack::region),
                      object_name("providerConfigName", "A ProviderConfig for that stack's own API.")
                          .required()
                          .into(&ProjectStack::provider)})
                  .required()
                  .into(&ProjectProfile::project),
              object("centralStack", "The stack that holds the metrics and logs.",
                     {slug("slug", "Its slug.").required().into(&Target::slug),
                      region("region", "Its region.").required().into(&Target::region)})
                  .required()
                  .into(&ProjectProfile::central),
              label_field(), git_field(), repository_field()})
      .checked(two_stacks);
}

}  // namespace

std::string ProjectProfile::label_selector() const { return "{" + label_name + "=" + double_quoted(label_value) + "}"; }

Values ProjectProfile::project_identity() const {
  return {{"projectSlug", project.slug},
          {"projectRegion", project.region},
          {"projectProviderConfigName", project.provider}};
}

Values ProjectProfile::identity(const Credential& credential) const {
  Values values = credential.identity();
  values.merge(project_identity());
  values.insert({{"centralSlug", central.slug},
                 {"centralRegion", central.region},
                 {"labelName", label_name},
                 {"labelValue", label_value}});
  return values;
}

const Section<ProjectProfile>& project_profile_section() {
  static const Section<ProjectProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("projectContentProfiles", "What each project's stack reads from a central one, and its Git Sync.",
                     profile_field())
                    .unique_by("name")}};
  return section;
}

Side side_of_faults(const Policy& policy, const std::string& profile) {
  const auto& entries = policy.contents(project_profile_section()).entries;
  const auto entry = entries.find(profile);
  if (entry == entries.end()) return Side::Project;
  const auto is_central = [](const Diagnostic& fault) {
    return matches(fault.field, R"(\]\.(projectLabel|consumerProfile)\b)");
  };
  return std::ranges::any_of(entry->second.faults, is_central) ? Side::Central : Side::Project;
}

Side side_of_value(const ProjectProfile& profile, const std::string& key) {
  return profile.project_identity().contains(key) ? Side::Project : Side::Central;
}

std::optional<Credential> admit_project_credential(const Admission& in, const ProjectProfile& profile) {
  const std::string named = "consumer profile " + in_quotes(profile.consumer_profile);
  for (const auto& [other, entry, where, faults] : in.policy.all_entries(project_profile_section()))
    if (other != profile.name && entry.consumer_profile == profile.consumer_profile)
      in.findings.error("ConsumerReserved", "spec.profile",
                        "the " + named + " is also named by the project profile " + in_quotes(other),
                        "Ask the platform team to give each project its own.", {{where, "the other profile"}});
  std::optional<Credential> credential =
      admit_credential(in, profile.consumer_profile, profile.central, "spec.profile");
  if (!credential) return std::nullopt;
  if (!std::ranges::is_permutation(credential->profile.scopes, std::vector<std::string>{"metrics:read", "logs:read"})) {
    in.findings.error("ScopesNotAllowed", "spec.profile",
                      "the " + named + " must have the scopes metrics:read and logs:read, and no other",
                      "Ask the platform team to correct it: a label restricts no other scope.");
    return std::nullopt;
  }
  credential->label_selector = profile.label_selector();
  return credential;
}

void require_unreserved(const Admission& in, const std::string& consumer_profile) {
  // No entry has an empty name, so this reports only the faults that could hide a reservation.
  in.policy.entry(project_profile_section(), "", in.findings, "spec.profile");
  for (const auto& [name, entry, where, faults] : in.policy.all_entries(project_profile_section())) {
    const std::string& reserved = entry.consumer_profile;
    if (reserved.empty())
      in.policy.entry(project_profile_section(), name, in.findings, "spec.profile");
    else if (reserved == consumer_profile)
      in.findings.error("ConsumerReserved", "spec.profile",
                        "the project profile " + in_quotes(name) + " reserves this consumer profile",
                        "Ask the platform team for a profile of your own.", {{where, "the project profile"}});
  }
}

}  // namespace stackvend::consumer
