#include "daemon/review/formats.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <limits>

#include "daemon/support/printable.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

// GitHub takes 65,536 characters. Bytes are counted, which is never too few, and the sender adds a line or two of its
// own.
constexpr std::size_t kCommentBytes = 64'500;
constexpr std::size_t kSectionFrame = 500;   // a heading, two fences and the note on what was cut
constexpr std::size_t kSectionShare = 2500;  // kept for each later section, so that none vanishes
constexpr std::size_t kValueWidth = 120;
constexpr std::size_t kLineWidth = 500;
constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

struct Wording {
  Effect effect;
  const char* key;
  const char* title;
};

constexpr std::array kEffects{Wording{Effect::Destroy, "destroy", "Destroys in Grafana Cloud"},
                              Wording{Effect::Arm, "arm", "Arms for deletion"},
                              Wording{Effect::Disarm, "disarm", "Disarms"},
                              Wording{Effect::HeldWhileArmed, "heldWhileArmed", "Held, as it would destroy"},
                              Wording{Effect::Orphan, "orphan", "Orphans"},
                              Wording{Effect::Rotate, "rotate", "Rotates"},
                              Wording{Effect::Update, "update", "Updates"},
                              Wording{Effect::Create, "create", "Creates"},
                              Wording{Effect::Wait, "wait", "Not at once"},
                              Wording{Effect::Gated, "gated", "Behind gates"},
                              Wording{Effect::Use, "use", "Caps and budgets"}};

const char* word_for(FileEdit::Type type) {
  return std::array{"added", "changed", "removed"}.at(static_cast<std::size_t>(type));
}

struct Line {
  std::string text;
  std::size_t names = 0;   // how many of the section's items it names
  bool continues = false;  // the item that an earlier line began
};

struct Section {
  std::string title;
  std::string noun;
  std::size_t count = 0;
  std::vector<Line> lines;

  void add(const std::string& text, std::size_t names = 0) {
    lines.push_back({printable(text), names, text.starts_with("    ")});
  }
  std::string heading() const { return std::format("{} ({})", title, counted(count, noun)); }
};

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// Two long values, such as dashboards, are shown from just before the place where they part.
std::string describe(const Difference& difference) {
  const std::string was = difference.before ? dump(*difference.before) : "(none)";
  const std::string is = difference.after ? dump(*difference.after) : "(none)";
  const std::size_t same = count_code_points({was.begin(), std::ranges::mismatch(was, is).in1});
  const std::size_t first = same > kValueWidth / 2 ? same - (kValueWidth / 4) : 0;
  return std::format("{}: {} -> {}", difference.field, excerpt(was, first, kValueWidth),
                     excerpt(is, first, kValueWidth));
}

void add_names(Section& section, const std::vector<Subject>& requests, std::size_t most) {
  constexpr std::size_t kPerLine = 5;
  const std::size_t shown = std::min(requests.size(), most);
  for (std::size_t first = 0; first < shown; first += kPerLine) {
    std::vector<std::string> names;
    for (std::size_t i = first; i < std::min(first + kPerLine, shown); ++i)
      names.push_back(requests[i].id.namespace_ + "/" + requests[i].id.name);
    section.add((first == 0 ? "    for " : "        ") + join(names, ", "), names.size());
  }
  if (shown < requests.size()) section.add(std::format("        and {} more", requests.size() - shown));
}

void add_change(Section& section, const PlannedChange& change, std::size_t most_names) {
  const Subject& first = change.requests.front();
  const bool single = change.requests.size() == 1;
  if (single)
    section.add(std::format("{} ({}): {}", to_string(first.id), first.path, change.summary), 1);
  else
    section.add(std::format("{} x {}: {}", change.requests.size(), first.id.kind, change.summary));
  std::vector<std::string> body = change.details;
  const std::string* object = nullptr;
  for (const Difference& difference : change.differences) {
    if (!object || *object != difference.object) body.push_back(difference.object);
    object = &difference.object;
    body.push_back("  " + describe(difference));
  }
  for (const std::string& line : body) section.add("    " + line);
  if (!single) add_names(section, change.requests, most_names);
}

void add_problems(std::vector<Section>& sections, const Plan& plan) {
  Section refusals{"Refusals and holds", "problem"}, warnings{"Warnings", "warning"};
  for (const std::string& hold : plan.holds) refusals.add("held: " + hold, 1);
  for (const Diagnostic& diagnostic : plan.diagnostics)
    (diagnostic.severity == Severity::Error ? refusals : warnings).add(to_string(diagnostic), 1);
  for (Section* section : {&refusals, &warnings}) {
    section->count = section->lines.size();
    sections.push_back(std::move(*section));
  }
}

// `brief` keeps the names of one wide change from crowding out the others.
std::vector<Section> sections_of(const Plan& plan, bool brief) {
  std::vector<Section> sections;
  for (const Wording& wording : kEffects) {
    Section& section = sections.emplace_back(Section{wording.title, "request", plan.count(wording.effect)});
    const std::size_t most_names = brief && wording.effect >= Effect::Update ? 50 : kAll;
    for (const PlannedChange& change : plan.changes)
      if (change.effect == wording.effect) add_change(section, change, most_names);
  }
  add_problems(sections, plan);
  if (plan.policy_edits) {
    Section& edits = sections.emplace_back(Section{"Policy edits", "file", plan.policy_edits->size()});
    for (const auto& [type, path] : *plan.policy_edits) edits.add(std::format("{} {}", word_for(type), path), 1);
  }
  std::erase_if(sections, [](const Section& section) { return section.count == 0; });
  return sections;
}

// Only our own words, so they are safe outside a code block.
std::vector<std::string> notices(const Plan& plan, const PlanBase& base) {
  std::vector<std::string> found;
  if (const std::size_t destroyed = plan.count(Effect::Destroy); destroyed > 0)
    found.push_back(std::format("Merging deletes resources of {} in Grafana Cloud. That cannot be undone.",
                                counted(destroyed, "request")));
  if (plan.refused) found.emplace_back("Some input is refused or held. What is published for it stays as it is.");
  if (plan.changes.empty() && !plan.refused) found.emplace_back("Merging changes nothing that is published.");
  // A freeze's reason is somebody's text, so it stays out of these.
  if (const auto& freeze = plan.pacing.freeze; freeze && plan.count(Effect::Wait) > 0)
    found.push_back(
        std::format("A freeze is in force{}.", freeze->until ? " until " + format_time(*freeze->until) : ""));
  if (const auto& rollout = plan.pacing.rollout)
    found.push_back(std::format("After merging, a rollout {}: {} done, {} in the batch, {} waiting.",
                                rollout->halted_by.empty() ? "is under way" : "is halted",
                                counted(rollout->done, "stack"), rollout->batch.size(), rollout->waiting));
  if (base.output_commit.empty())
    found.emplace_back("Nothing is published yet, so every request is new.");
  else if (!plan.policy_edits)
    found.emplace_back(
        "The source commit of the output branch is not in this clone, so policy edits and differences behind gates "
        "are not shown. Fetch the whole history of the source branch.");
  if (plan.policy_edits && !plan.policy_edits->empty())
    found.emplace_back("This change edits policy under platform/, and the plan uses the edited policy.");
  return found;
}

std::string fitted(const Line& line) { return excerpt(line.text, 0, kLineWidth) + "\n"; }

std::size_t bytes_wanted(const Section& section, std::size_t most) {
  std::size_t bytes = kSectionFrame;
  for (const Line& line : section.lines) {
    bytes += fitted(line).size();
    if (bytes >= most) return most;
  }
  return bytes;
}

// No line can close the fence: each is one line, and is indented by four spaces or holds words of ours.
std::string as_markdown(const Section& section, std::size_t room, const std::string& rest) {
  std::string body;
  std::size_t named = 0;
  bool skipping = false;
  // A piece ends with the names that it is about, and is shown whole or not at all.
  for (auto line = section.lines.begin(); line != section.lines.end();) {
    skipping = skipping && line->continues;
    std::string piece;
    std::size_t names = 0;
    do {
      piece += (line->text.starts_with("```") ? "    " : "") + fitted(*line);
      names += line++->names;
    } while (line != section.lines.end() && line->continues && (names == 0 || line->names == 0));
    skipping = skipping || body.size() + piece.size() + kSectionFrame > room;
    if (skipping) continue;
    body += piece;
    named += names;
  }
  std::string text = std::format("\n### {}\n\n```text\n{}```\n", section.heading(), body);
  if (named < section.count)
    text += std::format("\nCut to fit one comment: {} of {} named. {}\n", named, counted(section.count, section.noun),
                        rest);
  return text;
}

Json as_json(const PlannedChange& change) {
  Json requests = Json::array(), differences = Json::array();
  for (const auto& [id, path, slug] : change.requests)
    requests.push_back(
        {{"kind", id.kind}, {"namespace", id.namespace_}, {"name", id.name}, {"path", path}, {"slug", slug}});
  for (const auto& [object, field, before, after] : change.differences) {
    Json& json = differences.emplace_back(Json{{"object", object}, {"field", field}});
    if (before) json["before"] = *before;
    if (after) json["after"] = *after;
  }
  return {{"effect", std::ranges::find(kEffects, change.effect, &Wording::effect)->key},
          {"summary", change.summary},
          {"requests", std::move(requests)},
          {"details", change.details},
          {"differences", std::move(differences)}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string plan_as_text(const Plan& plan, const PlanBase& base) {
  std::string text = "Plan against " + printable(base.ref) +
                     (base.output_commit.empty() ? "" : " at " + base.output_commit.substr(0, 12)) + "\n";
  for (const std::string& notice : notices(plan, base)) text += notice + "\n";
  for (const Section& section : sections_of(plan, false)) {
    text += "\n" + section.heading() + "\n";
    for (const Line& line : section.lines) text += "  " + line.text + "\n";
  }
  return text;
}

std::string plan_in_brief(const Plan& plan) {
  std::vector<std::string> parts;
  if (plan.refused) parts.emplace_back("Some input is refused or held");
  for (const Wording& wording : kEffects)
    if (const std::size_t count = plan.count(wording.effect); count > 0 && wording.effect < Effect::Gated)
      parts.push_back(std::format("{}: {}", wording.title, count));
  return parts.empty() ? "Changes nothing that is published" : join(parts, ". ");
}

std::string plan_as_markdown(const Plan& plan, const PlanBase& base, const std::string& rest) {
  const std::vector<Section> sections = sections_of(plan, true);
  std::string text = "## stackvend plan\n";
  for (const std::string& notice : notices(plan, base)) text += "\n**" + notice + "**\n";
  if (!sections.empty()) text += "\n";
  for (const Section& section : sections) text += "- " + section.heading() + "\n";
  if (!base.ref.empty() && !base.output_commit.empty())
    text += "\nAgainst output commit " + base.output_commit.substr(0, 12) + ".\n";

  std::size_t reserved = 0;
  for (const Section& section : sections) reserved += bytes_wanted(section, kSectionShare);
  for (const Section& section : sections) {
    reserved -= bytes_wanted(section, kSectionShare);
    text += as_markdown(section, kCommentBytes - text.size() - reserved, rest);
  }
  return text;
}

Json plan_as_json(const Plan& plan, const PlanBase& base) {
  Json json = {{"ok", !plan.refused},
               {"changes", Json::array()},
               {"diagnostics", Json::array()},
               {"holds", plan.holds},
               {"policyEdits", nullptr}};
  json.update(as_json(plan.pacing));
  json["against"] = {{"ref", base.ref},
                     {"commit", text_or_null(base.output_commit)},
                     {"sourceCommit", text_or_null(base.source_commit)}};
  for (const Wording& wording : kEffects) json["counts"][wording.key] = plan.count(wording.effect);
  for (const PlannedChange& change : plan.changes) json["changes"].push_back(as_json(change));
  for (const Diagnostic& diagnostic : plan.diagnostics) json["diagnostics"].push_back(as_json(diagnostic));
  if (!plan.policy_edits) return json;
  Json& edits = json["policyEdits"] = Json::array();
  for (const auto& [type, path] : *plan.policy_edits) edits.push_back({{"path", path}, {"edit", word_for(type)}});
  return json;
}

}  // namespace stackvend
