#include <cmath>
#include <format>

#include "render/kit/git_repository.hpp"
#include "render/kit/stack.hpp"

namespace stackvend {
namespace {

struct Rung {
  std::string name;
  std::string slug;
  std::string display_name;
  std::string usage;
  std::string profile;
  std::string branch;
  std::string connection;
  Json sso;  // passed on as given
};

struct Ladder {
  std::string organization;
  std::string region;
  enum class Direction { Forward, Reverse } direction = Direction::Forward;
  std::string url;
  std::string path;
  std::vector<Rung> rungs;

  // Its children all belong to the requests that it expands into.
  void render(Rendering& /*out*/) const {}
};

struct LadderPolicy {
  double max_stacks = 0;
};

const Section<LadderPolicy>& max_stacks_section() {
  using namespace field;
  const auto whole = [](double count) -> Complaint {
    if (std::floor(count) == count) return std::nullopt;
    return "must be a whole number";
  };
  static const Section<LadderPolicy> section{{.field = object("ladderPolicy", "Needed once there is a ladder.",
                                                              {number("maxStacks", "The most rungs in one ladder.")
                                                                   .at_least(1)
                                                                   .checked(whole)
                                                                   .required()
                                                                   .into(&LadderPolicy::max_stacks)})}};
  return section;
}

Expansion stack_of(const Ladder& ladder, const Rung& rung, const std::string& at) {
  return {.kind = std::string(kStackKind),
          .name = rung.slug,
          .spec = {{"slug", rung.slug},
                   {"displayName", rung.display_name},
                   {"usage", rung.usage},
                   {"profile", rung.profile},
                   {"organization", ladder.organization},
                   {"region", ladder.region},
                   {"sso", rung.sso}},
          .fields = {{"metadata.name", at + ".slug"},
                     {"spec.organization", "spec.organization"},
                     {"spec.region", "spec.region"},
                     {"spec", at}}};
}

Expansion repository_of(const std::string& name, const Ladder& ladder, const Rung& rung, const std::string& at) {
  const std::string uid = name + "-" + rung.name;
  const Json repository = {
      {"uid", uid},
      {"title", rung.display_name + " content"},
      {"description", std::format("Git-backed content for the {} rung of ladder {}.", rung.name, name)},
      {"type", "github"},
      {"github", {{"url", ladder.url}, {"branch", rung.branch}, {"path", ladder.path}}},
      {"connectionRef", {{"name", rung.connection}}},
      {"sync", {{"enabled", true}, {"target", "folder"}, {"intervalSeconds", 60}}},
      {"workflows", Json::array()}};
  return {.kind = std::string(kRepositoryKind),
          .name = uid + "-repository",
          .spec = {{"stackRef", {{"name", rung.slug}}}, {"repository", repository}},
          .fields = {{"metadata.name", at + ".name"},
                     {"spec.stackRef.name", at + ".slug"},
                     {"spec.repository.uid", at + ".name"},
                     {"spec.repository.github.url", "spec.repository.url"},
                     {"spec.repository", at}}};
}

std::vector<Expansion> expand(const Identity& id, const Spec& spec) {
  const auto ladder = spec.as<Ladder>();
  std::vector<Expansion> requests;
  for (std::size_t i = 0; i < ladder.rungs.size(); ++i) {
    const std::string at = std::format("spec.rungs[{}]", i);
    requests.push_back(stack_of(ladder, ladder.rungs[i], at));
    requests.push_back(repository_of(id.name, ladder, ladder.rungs[i], at));
  }
  return requests;
}

Renderer admit_ladder(const Admission& in) {
  auto ladder = in.spec.as<Ladder>();
  const std::size_t rungs = ladder.rungs.size();
  const std::optional<LadderPolicy> most = in.policy.value(max_stacks_section(), in.findings, "spec.rungs");
  if (most && static_cast<double>(rungs) > most->max_stacks)
    in.findings.error("NotAllowedByPolicy", "spec.rungs",
                      std::format("has {} rungs, and ladderPolicy.maxStacks is {}", rungs, most->max_stacks),
                      "Ask for fewer, or ask the platform team to raise the limit.");
  if (!most && in.policy.contents(max_stacks_section()).whole.faults.empty())
    in.findings.error("NotInPolicy", "spec.rungs", "the policy has no ladderPolicy.maxStacks",
                      "Ask the platform team to add it under platform/.");
  return ladder;
}

// Revisions are not read on the rendering path, so drift starts out unknown.
void describe(const Spec& accepted, const Record& record, const Observation& observed, Details& details) {
  const auto ladder = accepted.as<Ladder>();
  const bool forward = ladder.direction == Ladder::Direction::Forward;
  LadderStatus& status = details.ladder.emplace(LadderStatus{ladder.url, ladder.path, !forward});
  for (std::size_t i = 0; i < ladder.rungs.size(); ++i) {
    const Rung& rung = ladder.rungs[i];
    const bool is_source = i == (forward ? 0 : ladder.rungs.size() - 1);
    const Child stack{.type = &types::kStack, .name = rung.slug};
    status.rungs.push_back({rung.name, rung.slug, rung.branch,
                            is_source ? "" : ladder.rungs[forward ? i - 1 : i + 1].name,
                            observed.look(stack.key(record.id.namespace_)).ready(), is_source ? "Source" : "Unknown"});
  }
}

Complaint distinct_slugs(const std::vector<Rung>& rungs) {
  std::set<std::string> seen;
  for (const Rung& rung : rungs)
    if (!seen.insert(rung.slug).second) return "must not give two rungs the slug " + rung.slug;
  return std::nullopt;
}

Field rungs_field() {
  using namespace field;
  return list(
             "rungs", "The stacks, each with its own name and slug. Their number and order cannot change.",
             object(
                 {short_name("name", "The rung's name.").required().immutable().into(&Rung::name),
                  slug("slug", "Its stack's slug.").required().immutable().into(&Rung::slug),
                  text("displayName", "Its stack's display name.").between(1, 128).required().into(&Rung::display_name),
                  short_name("usage", "Its stack's usage.").required().immutable().into(&Rung::usage),
                  short_name("profile", "Its stack's profile.").otherwise("standard").immutable().into(&Rung::profile),
                  text("branch", "The branch of the content repository that it follows.")
                      .between(1, 255)
                      .required()
                      .into(&Rung::branch),
                  object("sso", "As spec.sso of a stack request.",
                         {choice("mode", "Whether the settings are written.",
                                 {"enforced", "createOnly", "observeOnly", "disabled"}),
                          text("profile", "An entry of the policy's ssoProfiles.")})
                      .into(&Rung::sso),
                  object("connectionRef", "The Git Sync connection in its stack.",
                         {text("name", "The connection's UID in Grafana.")
                              .between(1, 190)
                              .required()
                              .into(&Rung::connection)})
                      .required()}))
      .between(2, 10)
      .unique_by("name")
      .checked(distinct_slugs)
      .required()
      .into(&Ladder::rungs);
}

}  // namespace

Kind ladder_kind() {
  using namespace field;
  return {
      .name = "GrafanaStackLadder",
      .spec = object(
          "spec", "Stacks in a row, each following one branch of a content repository.",
          {dns_label("organization", "An entry of the policy's organizations.")
               .required()
               .immutable()
               .into(&Ladder::organization),
           region("region", "The region of every rung.").required().immutable().into(&Ladder::region),
           choice("promotionDirection", "forward compares each rung with the one before; reverse, with the next.",
                  {"forward", "reverse"})
               .required()
               .into(&Ladder::direction),
           object(
               "repository", "The content repository.",
               {text("url", "Its address.")
                    .at_most(2048)
                    .sensitive()
                    .matching("^https://[A-Za-z0-9.-]+(:[0-9]+)?(/[^?#]*)?$",
                              "an https URL with no user name, query or fragment")
                    .required()
                    .into(&Ladder::url),
                text("path", "The directory that holds the content.").between(1, 1024).required().into(&Ladder::path)})
               .required(),
           rungs_field()}),
      .policy = {&max_stacks_section()},
      .admit = admit_ladder,
      .describe = describe,
      .expand = expand};
}

}  // namespace stackvend
