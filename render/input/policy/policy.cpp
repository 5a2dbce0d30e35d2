#include "render/input/policy/policy.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/model/identity.hpp"

namespace stackvend {
namespace {

void append(Diagnostics& to, const Diagnostics& more) { to.insert(to.end(), more.begin(), more.end()); }

// The document itself, or the inputs of a Composition's pipeline.
std::vector<const Node*> possible_policies(const Node& root) {
  if (root.text_at("kind") != "Composition") return {&root};
  std::vector<const Node*> inputs;
  const Node* spec = root.find("spec");
  if (const Node* pipeline = spec ? spec->find("pipeline") : nullptr)
    for (const Node& step : pipeline->items)
      if (const Node* input = step.find("input")) inputs.push_back(input);
  return inputs;
}

// A policy with a slip in its heading must not pass for some other document: its restrictions would vanish.
bool resembles_policy(const Node& node, const std::vector<std::string>& keys) {
  const auto is_section = [&](const Member& member) { return std::ranges::find(keys, member.key) != keys.end(); };
  return std::ranges::any_of(node.members, [&](const Member& member) {
    if (member.value.scalar.is_string() && lower_case(member.key) == "kind")
      return nearest(member.value.scalar.get<std::string>(), {kPolicyKind, kAssistantPolicyKind}).has_value();
    return !node.find("kind") && (is_section(member) || std::ranges::any_of(member.value.members, is_section));
  });
}

Diagnostics heading_errors(const Node& node, const std::string& api_version) {
  Diagnostics errors;
  const auto fail = [&](const std::string& field, std::string message, std::string remedy) {
    errors.push_back({.where = node.locate(field),
                      .code = "InvalidPolicy",
                      .field = field,
                      .message = std::move(message),
                      .remedy = std::move(remedy)});
  };
  if (!is_policy_kind(node.text_at("kind")))
    fail("kind", "this looks like policy, but its kind is not " + std::string(kPolicyKind), "Correct the kind.");
  if (node.text_at("apiVersion") != api_version)
    fail("apiVersion", "must be " + api_version, "Correct it, or give the group that you use with --api-group.");
  for (const Member& member : node.members) {
    if (member.key == "spec" && !member.value.is_map() && !member.value.is_null())
      fail("spec", "must be a map", "Indent the policy's keys below it.");
    if (member.key != "apiVersion" && member.key != "kind" && member.key != "metadata" && member.key != "spec")
      fail(field_in("", member.key), "is not a known field",
           "All policy belongs under spec; check the spelling and the indentation.");
  }
  return errors;
}

// The `spec` of each policy document.
std::vector<const Node*> find_specs(const Folder& platform, const std::string& api_group,
                                    const std::vector<std::string>& keys, Diagnostics& errors) {
  std::vector<const Node*> specs;
  bool has_main = false;
  for (const Document& document : platform.documents) {
    for (const Node* node : possible_policies(document.root)) {
      if (!resembles_policy(*node, keys)) continue;
      append(errors, document.errors);
      append(errors, heading_errors(*node, api_group + "/v1beta1"));
      if (const Node* spec = node->find("spec")) specs.push_back(spec);
      has_main = has_main || (node->find("spec") && node->text_at("kind") == kPolicyKind);
    }
  }
  if (!has_main && errors.empty())
    errors.push_back({.where = {"platform"},
                      .code = "PolicyMissing",
                      .message = "there is no GrafanaVendingConfig under platform/",
                      .remedy = "Add the platform policy; `stackvend init` writes one to start from."});
  return specs;
}

void collect_secrets(const Json& value, std::set<std::string>& names) {
  if (!value.is_structured()) return;
  for (const auto& [key, inner] : value.items()) {
    if (key.ends_with("SecretRef")) names.insert(text_at(inner, "/name"));
    collect_secrets(inner, names);
  }
}

const Policy::Value* unless_faulty(const Policy::Value* value, const Diagnostics& faults, const std::string& what,
                                   Findings& findings, const std::string& field) {
  if (faults.empty()) return value;
  const Diagnostic& first = faults.front();
  findings.error("InvalidPolicy", field, "depends on " + what + " in the policy, which is invalid",
                 "Ask the platform team to correct it.", {{first.where, first.field + ": " + first.message}});
  return nullptr;
}

}  // namespace

Policy::Policy(const Folder& platform, const std::string& api_group, const std::vector<const PolicySection*>& sections)
    : diagnostics_(platform.errors) {
  std::vector<std::string> keys;
  keys.reserve(sections.size());
  for (const PolicySection* section : sections) keys.push_back(section->key());

  std::map<std::string, std::vector<const Member*>> given;
  std::map<std::string, Diagnostics> misspellings;
  Diagnostics notes;
  const auto specs = find_specs(platform, api_group, keys, diagnostics_);
  if (!specs.empty()) first_spec_ = specs.front()->position.location();
  for (const Node* spec : specs) {
    for (const Member& member : spec->members) {
      const std::optional<std::string> meant = nearest(member.key, keys);
      Diagnostic unknown{.where = member.position.location(),
                         .code = "UnknownField",
                         .field = field_in("spec", member.key),
                         .message = "is not a known policy key"};
      if (meant == member.key) {
        given[member.key].push_back(&member);
      } else if (meant) {
        // Ignoring a misspelt restriction would lift it, so the section that was meant counts as invalid.
        unknown.remedy = "Did you mean " + *meant + "?";
        misspellings[*meant].push_back(std::move(unknown));
      } else {
        unknown.severity = Severity::Warning;
        unknown.remedy = "It has no effect.";
        notes.push_back(std::move(unknown));
      }
    }
  }

  for (const PolicySection* section : sections) {
    Contents& merged = sections_[section->key()] = merge_section(*section, given[section->key()], diagnostics_, notes);
    append(merged.whole.faults, misspellings[section->key()]);
    append(notes, merged.whole.faults);
    append(notes, merged.nameless);
    for (const auto& [name, entry] : merged.entries) {
      append(notes, entry.faults);
      append(notes, entry.doubts);
      collect_secrets(entry.json, secrets_);
    }
  }
  usable_ = diagnostics_.empty();
  append(diagnostics_, notes);
  if (!usable_) sections_.clear();
}

void Policy::distrust(Diagnostic cause, const PolicySection& kept) {
  usable_ = false;
  diagnostics_ = {std::move(cause)};
  std::erase_if(sections_, [&](const auto& section) { return section.first != kept.key(); });
}

Location Policy::place_of(const PolicySection& section) const {
  const Location& given = contents(section).whole.where;
  return given.line > 0 ? given : first_spec_;
}

const Policy::Contents& Policy::contents(const PolicySection& section) const {
  static const Contents nothing;
  const auto found = sections_.find(section.key());
  return found == sections_.end() ? nothing : found->second;
}

const Policy::Value* Policy::whole(const PolicySection& section, Findings& findings, const std::string& field) const {
  const Value& found = contents(section).whole;
  return unless_faulty(&found, found.faults, section.key(), findings, field);
}

const Policy::Value* Policy::named(const PolicySection& section, const std::string& name, Findings& findings,
                                   const std::string& field, bool required) const {
  const Contents& all = contents(section);
  if (!all.whole.faults.empty()) return unless_faulty(nullptr, all.whole.faults, section.key(), findings, field);
  if (const auto found = all.entries.find(name); found != all.entries.end()) {
    const std::string what = section.key() + " " + in_quotes(name);
    // Admission makes it an error unless the request was accepted with this entry.
    for (const Diagnostic& doubt : found->second.doubts)
      findings.warn(kPolicyRejected, field,
                    "depends on " + what + " in the policy, where " + doubt.field + " " + doubt.message,
                    "Ask the platform team to correct it.");
    return unless_faulty(&found->second, found->second.faults, what, findings, field);
  }
  if (!all.nameless.empty() || !required) return unless_faulty(nullptr, all.nameless, section.key(), findings, field);

  std::vector<std::string> names;
  names.reserve(all.entries.size());
  for (const auto& [known, entry] : all.entries) names.push_back(known);
  findings.error("NotInPolicy", field, "the policy has no entry " + in_quotes(name) + " under " + section.key(),
                 choose_from(name, names));
  return nullptr;
}

}  // namespace stackvend
