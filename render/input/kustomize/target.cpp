#include "render/input/kustomize/target.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "render/base/text.hpp"

namespace stackvend::kustomize {
namespace {

constexpr int kMostPatternBytes = 256 * 1024;

// Takes one term from the front of `rest`.
std::optional<Requirement> take_requirement(re2::StringPiece& rest) {
  static const std::string word = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
  static const std::string value = "\\s*(?:" + word + ")?\\s*";
  static const std::string key = "\\s*((?:[a-z0-9](?:[-a-z0-9.]*[a-z0-9])?/)?" + word + ")";
  static const RE2 among(key + "\\s+(in|notin)\\s*\\(((?:" + value + ",)*" + value + ")\\)\\s*");
  static const RE2 equal(key + "\\s*(==|!=|=)(" + value + ")");
  static const RE2 exists("\\s*(!?)" + key + "\\s*");

  Requirement term;
  std::string relation;
  std::string values;
  if (RE2::Consume(&rest, among, &term.key, &relation, &values) ||
      RE2::Consume(&rest, equal, &term.key, &relation, &values)) {
    std::erase_if(values, [](char c) { return c <= ' '; });
    term.values = values.empty() ? std::vector<std::string>{""} : split(values, ',');
  } else if (!RE2::Consume(&rest, exists, &relation, &term.key)) {
    return std::nullopt;
  }
  term.negated = relation == "notin" || relation.starts_with('!');
  return term;
}

bool satisfies(const Node& root, std::string_view section, const std::vector<Requirement>& selector) {
  return std::ranges::all_of(selector, [&](const Requirement& term) {
    const std::optional<std::string> value = metadata_entry(root, section, term.key);
    const bool found = value && (term.values.empty() || std::ranges::find(term.values, *value) != term.values.end());
    return found != term.negated;
  });
}

bool has_selected_labels(const Target& target, const Resource& resource) {
  return satisfies(resource.document.root, "labels", target.labels) &&
         satisfies(resource.document.root, "annotations", target.annotations);
}

bool had_selected_id(const Target& target, const Resource& resource) {
  return std::ranges::any_of(resource.ids_as_written(), [&](const ResourceId& id) {
    return target.name.matches(id.name) && target.space.matches(id.space) && target.kind.matches(id.kind) &&
           target.group.matches(id.group) && target.version.matches(id.version);
  });
}

}  // namespace

bool Target::selects_for_replacement(const Resource& resource) const {
  return had_selected_id(*this, resource) && has_selected_labels(*this, resource);
}

bool Target::rejects(const Resource& resource) const {
  const bool names_an_id =
      !std::ranges::all_of(std::array{&group, &version, &kind, &name, &space}, &Pattern::is_default);
  const bool has_selector = !labels.empty() || !annotations.empty();
  return (names_an_id && had_selected_id(*this, resource)) || (has_selector && has_selected_labels(*this, resource));
}

std::optional<Pattern> Pattern::parse(const std::string& text) {
  Pattern pattern;
  if (text.empty()) return pattern;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(kMostPatternBytes);
  pattern.expression_ = std::make_shared<const RE2>("^(?:" + text + ")$", options);
  if (!pattern.expression_->ok()) return std::nullopt;
  return pattern;
}

bool Pattern::matches(const std::string& text) const { return !expression_ || RE2::PartialMatch(text, *expression_); }

std::optional<std::vector<Requirement>> parse_selector(const std::string& text) {
  std::vector<Requirement> selector;
  if (is_blank(text)) return selector;
  re2::StringPiece rest(text);
  while (std::optional<Requirement> term = take_requirement(rest)) {
    selector.push_back(std::move(*term));
    if (rest.empty()) return selector;
    if (rest[0] != ',') break;
    rest.remove_prefix(1);
  }
  return std::nullopt;
}

bool Target::selects(const Resource& resource) const {
  const ResourceId& now = resource.id;
  const ResourceId& first = resource.original();
  return (name.matches(now.name) || name.matches(first.name)) &&
         (space.matches(now.space) || space.matches(first.space)) && kind.matches(now.kind) &&
         group.matches(now.group) && version.matches(now.version) && has_selected_labels(*this, resource);
}

}  // namespace stackvend::kustomize
