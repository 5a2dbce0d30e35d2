#include <cmath>
#include <format>

#include "render/kit/git_repository.hpp"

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
};

struct Ladder {
  std::string organization;
  std::string region;
  bool forward = true;
  std::string url;
  std::string path;
  std::vector<Rung> rungs;
};

Ladder decode(const Json& spec) {
  Ladder ladder{spec.at("organization"), spec.at("region"), spec.at("promotionDirection") == "forward",
                spec.at("repository").at("url"), spec.at("repository").at("path")};
  for (const Json& rung : spec.at("rungs"))
    ladder.rungs.push_back({rung.at("name"), rung.at("slug"), rung.at("displayName"), rung.at("usage"),
                            rung.at("profile"), rung.at("branch"), rung.at("connectionRef").at("name")});
  return ladder;
}

const Section<std::size_t>& max_stacks_section() {
  using namespace field;
  const auto whole = [](const Json& count) -> std::optional<std::string> {
    if (std::floor(count.get<double>()) == count.get<double>()) return std::nullopt;
    return "must be a whole number";
  };
  static const Section<std::size_t> section{
      {.field = object("ladderPolicy", "Needed once there is a ladder.",
                       {number("maxStacks", "The most rungs in one ladder.").at_least(1).checked(whole).required()})},
      [](const Json& json) { return json.at("maxStacks").get<std::size_t>(); }};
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
                   {"region", ladder.region}},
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

std::vector<Expansion> expand(const Identity& id, const Json& spec) {
  const Ladder ladder = decode(spec);
  std::vector<Expansion> requests;
  for (std::size_t i = 0; i < ladder.rungs.size(); ++i) {
    const std::string at = std::format("spec.rungs[{}]", i);
    requests.push_back(stack_of(ladder, ladder.rungs[i], at));
    requests.push_back(repository_of(id.name, ladder, ladder.rungs[i], at));
  }
  return requests;
}

// Its children all belong to the requests that it expands into.
struct LadderRequest : Request {
  void render(Rendering& /*out*/) const override {}
};

std::unique_ptr<Request> admit_ladder(const Admission& in) {
  const std::size_t rungs = decode(in.spec).rungs.size();
  const std::optional<std::size_t> most = in.policy.value(max_stacks_section(), in.findings, "spec.rungs");
  if (most && rungs > *most)
    in.findings.error("NotAllowedByPolicy", "spec.rungs",
                      std::format("has {} rungs, and ladderPolicy.maxStacks is {}", rungs, *most),
                      "Ask for fewer, or ask the platform team to raise the limit.");
  if (!most && in.policy.contents(max_stacks_section()).whole.faults.empty())
    in.findings.error("NotInPolicy", "spec.rungs", "the policy has no ladderPolicy.maxStacks",
                      "Ask the platform team to add it under platform/.");
  return std::make_unique<LadderRequest>();
}

// Revisions are not read on the rendering path, so drift starts out unknown.
void describe(const Record& record, const Observation& observed, Json& details) {
  const Ladder ladder = decode(record.spec);
  details["promotionDirection"] = ladder.forward ? "forward" : "reverse";
  details["repository"] = {{"url", ladder.url}, {"path", ladder.path}};
  for (std::size_t i = 0; i < ladder.rungs.size(); ++i) {
    const Rung& rung = ladder.rungs[i];
    const bool is_source = i == (ladder.forward ? 0 : ladder.rungs.size() - 1);
    Json entry = {
        {"name", rung.name},
        {"stackName", rung.slug},
        {"branch", rung.branch},
        {"ready", observed.look({types::kStack.group, types::kStack.kind, record.id.namespace_, rung.slug}).ready()},
        {"drift", is_source ? "Source" : "Unknown"}};
    if (!is_source) entry["sourceRung"] = ladder.rungs[ladder.forward ? i - 1 : i + 1].name;
    details["rungs"].push_back(std::move(entry));
  }
}

std::optional<std::string> distinct_slugs(const Json& rungs) {
  std::set<std::string> seen;
  for (const Json& rung : rungs)
    if (const std::string slug = rung.at("slug"); !seen.insert(slug).second)
      return "must not give two rungs the slug " + slug;
  return std::nullopt;
}

Field rungs_field() {
  using namespace field;
  return list(
             "rungs", "The stacks, each with its own name and slug. Their number and order cannot change.",
             object({short_name("name", "The rung's name.").required().immutable(),
                     slug("slug", "Its stack's slug.").required().immutable(),
                     text("displayName", "Its stack's display name.").between(1, 128).required(),
                     short_name("usage", "Its stack's usage.").required().immutable(),
                     short_name("profile", "Its stack's profile.").otherwise("standard").immutable(),
                     text("branch", "The branch of the content repository that it follows.").between(1, 255).required(),
                     object("connectionRef", "The Git Sync connection in its stack.",
                            {text("name", "The connection's UID in Grafana.").between(1, 190).required()})
                         .required()}))
      .between(2, 10)
      .unique_by("name")
      .checked(distinct_slugs)
      .required();
}

}  // namespace

Kind ladder_kind() {
  using namespace field;
  return {.name = "GrafanaStackLadder",
          .spec = object(
              "spec", "Stacks in a row, each following one branch of a content repository.",
              {dns_label("organization", "An entry of the policy's organizations.").required().immutable(),
               region("region", "The region of every rung.").required().immutable(),
               choice("promotionDirection", "forward compares each rung with the one before; reverse, with the next.",
                      {"forward", "reverse"})
                   .required(),
               object("repository", "The content repository.",
                      {text("url", "Its address.")
                           .at_most(2048)
                           .sensitive()
                           .matching("^https://[A-Za-z0-9.-]+(:[0-9]+)?(/[^?#]*)?$",
                                     "an https URL with no user name, query or fragment")
                           .required(),
                       text("path", "The directory that holds the content.").between(1, 1024).required()})
                   .required(),
               rungs_field()}),
          .policy = {&max_stacks_section()},
          .admit = admit_ladder,
          .describe = describe,
          .expand = expand};
}

}  // namespace stackvend
