#include "render/engine/admission/policy_names.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/pacing/sections.hpp"
#include "render/kit/stack.hpp"
#include "render/kit/tokens.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

using Names = PolicyNames::Entry::Names;

Diagnostic idle(Location where, std::string field, std::string message, std::string remedy) {
  return {std::move(where), Severity::Warning,  "MatchesNothing",
          std::move(field), std::move(message), std::move(remedy)};
}

// Nothing while a fault hides some of them.
std::optional<std::vector<std::string>> possible_usages(const Policy& policy) {
  const Policy::Contents& organizations = policy.contents(organization_section());
  if (organizations.entries.empty() || !organizations.nameless.empty() ||
      !policy.contents(allowed_usages_section()).whole.faults.empty())
    return std::nullopt;
  std::vector<std::string> usages;
  for (const std::string& usage : policy.valid_value(allowed_usages_section()).value_or(kDefaultUsages))
    for (const auto& organization : policy.all_entries(organization_section())) {
      if (!organization.faults.empty()) return std::nullopt;
      if (std::ranges::count(organization.value.allowed_usages, usage) > 0 && std::ranges::count(usages, usage) == 0)
        usages.push_back(usage);
    }
  return usages;
}

// A profile can keep a namespace for a request that is yet to come.
bool is_named_by_a_profile(const std::string& name, const Policy& policy) {
  for (const PolicySection* section : policy_sections())
    if (section != &namespace_owner_section())
      for (const auto& [key, entry] : policy.contents(*section).entries)
        if (text_at(entry.json, "/namespace") == name) return true;
  return false;
}

// `first` is the name of the token's first generation.
std::optional<Diagnostic> cannot_act(const PolicyNames::Entry& entry, const Record& record, const std::string& first) {
  const auto warning = [&](const std::string& message, const std::string& remedy) {
    return idle(entry.where, entry.field, message, remedy);
  };
  if (record.decommission.armed())
    return warning(record.id.name + " is armed for deletion, so none of its tokens is replaced", "Disarm it first.");
  const auto is_named = [&](const ChildRecord& child) {
    return child.name == entry.name && traits_of(child.type).expiry;
  };
  if (std::ranges::any_of(record.children, is_named)) return std::nullopt;
  const std::string present = record.memory.serving(first, first);
  if (value_at(entry.as_written, "/revoke") == true &&
      std::ranges::any_of(record.left_behind,
                          [&](const LeftBehind& left) { return left.until && left.name == entry.name; }))
    return warning(entry.name + " was retired, and is not known to be revoked",
                   "Delete that token in Grafana if it is still there, and remove this entry.");
  return warning("there is no token " + entry.name + " now; the present one is " + present,
                 "Remove this entry. To replace the present token, name that.");
}

}  // namespace

PolicyNames::PolicyNames(const Policy& policy) : policy_(policy) {
  note_tokens();
  for (const PolicySection* section : policy_sections())
    if (section->shape == PolicySection::Shape::Concatenated) note_requests(*section);
  note_owners();
  check_usages();
}

void PolicyNames::add(Entry entry) {
  index_.emplace(
      std::pair(entry.namespace_, entry.names == Names::Token ? generation_of(entry.name).first : entry.name),
      entries_.size());
  entries_.push_back(std::move(entry));
}

void PolicyNames::warn(Location where, std::string field, std::string message, std::string remedy) {
  warnings_.push_back(idle(std::move(where), std::move(field), std::move(message), std::move(remedy)));
}

void PolicyNames::note_tokens() {
  const std::optional<TokenRotation> rotation = policy_.valid_value(token_rotation_section());
  if (!rotation) return;
  const Policy::Value& value = policy_.contents(token_rotation_section()).whole;
  const auto needs_managed = [&](const std::string& field) {
    if (!rotation->overlap())
      warn(value.written.locate(field), "spec.tokenRotation." + field, "replaces no token while the mode is Off",
           "Set tokenRotation.mode to Managed.");
  };
  if (rotation->revoke_retired) needs_managed("revokeRetired");
  for (std::size_t i = 0; i < rotation->rotate_now.size(); ++i) {
    const std::string field = std::format("rotateNow[{}]", i);
    needs_managed(field);
    add({Names::Token, rotation->rotate_now[i].namespace_, rotation->rotate_now[i].name, "spec.tokenRotation." + field,
         value.written.locate(field), value.json.at("rotateNow").at(i)});
  }
}

void PolicyNames::note_requests(const PolicySection& section) {
  const Policy::Value& value = policy_.contents(section).whole;
  for (std::size_t i = 0; value.faults.empty() && i < value.json.size(); ++i)
    add({Names::Request, text_at(value.json[i], "/namespace"), text_at(value.json[i], "/name"), "spec." + section.key(),
         value.written.items.at(i).position.location(), value.json[i]});
}

void PolicyNames::note_owners() {
  std::vector<std::string> known_kinds;
  for (const Kind& kind : kinds()) known_kinds.push_back(kind.name);
  const std::string field = "spec." + namespace_owner_section().key();
  for (const auto& [name, owner, where, faults] : policy_.all_entries(namespace_owner_section())) {
    if (!faults.empty()) continue;
    const Node& written = policy_.contents(namespace_owner_section()).entries.at(name).written;
    if (!owner.paths.empty() && !is_named_by_a_profile(name, policy_)) add({Names::Namespace, name, "", field, where});
    for (std::size_t i = 0; i < owner.paths.size(); ++i)
      add({Names::Directory, name, owner.paths[i], field, written.locate(std::format("paths[{}]", i))});
    for (const std::string& kind : owner.allowed_kinds.value_or(std::vector<std::string>()))
      if (!find_kind(kind))
        warn(written.locate("allowedKinds"), field, in_quotes(kind) + " is not a request kind",
             choose_from(kind, known_kinds));
  }
}

void PolicyNames::check_usages() {
  const std::optional<std::vector<std::string>> possible = possible_usages(policy_);
  if (!possible) return;
  for (const PolicySection* section : policy_sections()) {
    const auto check = [&](const std::string& usage, const Location& where) {
      if (std::ranges::count(*possible, usage) == 0)
        warn(where, "spec." + section->key(),
             "no stack can have the usage " + in_quotes(usage) +
                 ", which must be in allowedUsages and in an organization's",
             choose_from(usage, *possible));
    };
    const auto check_list = [&](const Policy::Value& value, const std::string& key) {
      if (!value.faults.empty()) return;
      for (const Json& usage : value_at(value.json, "/" + key, Json::array())) check(usage, value.written.locate(key));
    };
    if (section == &freeze_section()) check_list(policy_.contents(*section).whole, "usages");
    if (section == &rollout_section()) check_list(policy_.contents(*section).whole, "order");
    for (const auto& [name, entry] : policy_.contents(*section).entries) {
      if (entry.faults.empty() && section->is_by_usage()) check(name, entry.where);
      check_list(entry, "allowedUsages");
    }
  }
}

void PolicyNames::match(const Folder& folder, Matches& matches) const {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].names != Names::Directory) continue;
    const std::string& glob = entries_[i].name;
    const auto is_owned = [&](const Document& each) {
      return owns_file(glob, folder, each.root.position.location().file);
    };
    if (owns_directory(glob, folder.path) || std::ranges::any_of(folder.documents, is_owned)) matches.push_back(i);
  }
}

void PolicyNames::match_namespace(const std::string& name, Matches& matches) const {
  for (auto [found, end] = index_.equal_range({name, ""}); found != end; ++found)
    if (entries_[found->second].names == Names::Namespace) matches.push_back(found->second);
}

Diagnostics PolicyNames::match(const Record& record, bool has_ledger, Matches& matches) const {
  Diagnostics warnings;
  if (entries_.empty()) return warnings;
  const auto each_naming = [&](Names names, const std::string& name, const auto& visit) {
    for (auto [found, end] = index_.equal_range({record.id.namespace_, name}); found != end; ++found) {
      if (entries_[found->second].names != names) continue;
      matches.push_back(found->second);
      visit(entries_[found->second]);
    }
  };
  each_naming(Names::Request, record.id.name, [](const Entry&) {});
  for (const ChildRecord& child : record.children) {
    if (!traits_of(child.type).is_handed_over()) continue;
    const std::string first = generation_of(child.name).first;
    each_naming(Names::Token, first, [&](const Entry& entry) {
      // Only a ledger knows a token's generations.
      if (auto warning = has_ledger ? cannot_act(entry, record, first) : std::nullopt) warnings.push_back(*warning);
    });
  }
  return warnings;
}

Diagnostics PolicyNames::warnings(const std::set<std::size_t>& matched, const StackCounts& stacks,
                                  const PassInput& input) const {
  Diagnostics all = warnings_;
  // The policy comes first in a new repository.
  const std::optional<stackvend::Entry> enabled = input.source.find("enabled");
  const auto is_new = [&] {
    return !enabled || enabled->type != EntryType::Directory ||
           std::ranges::count(input.source.list(*enabled), EntryType::Directory, &stackvend::Entry::type) == 0;
  };
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (matched.contains(i) || !input.settings.serves(entry.namespace_)) continue;
    const auto add = [&](const std::string& message, const char* remedy = "Correct this entry, or remove it.") {
      all.push_back(idle(entry.where, entry.field, message, remedy));
    };
    const std::string named = in_quotes(entry.name) + " in the namespace " + in_quotes(entry.namespace_);
    if (entry.names == Names::Token)
      add("no accepted request has a token " + named, "Name the token's object, as the request's page shows it.");
    // Without a ledger, one that is being deleted looks like none, and must keep its authorization.
    else if (entry.names == Names::Request && input.output)
      add("there is no request " + named);
    else if (entry.names == Names::Directory && !is_new())
      add("no directory under enabled/ matches " + in_quotes(entry.name), "If one should, correct the path.");
    else if (entry.names == Names::Namespace && entry.namespace_ != input.settings.default_namespace && !is_new())
      add("no request has the namespace " + entry.namespace_, "If one should, correct the name.");
  }
  for (const auto& [name, owner, where, faults] : policy_.all_entries(namespace_owner_section()))
    if (faults.empty() && owner.max_stacks && stacks.contains(name) && stacks.at(name) > *owner.max_stacks)
      all.push_back(
          {where, Severity::Warning, "TooManyStacks", "spec." + namespace_owner_section().key(),
           std::format("the namespace {} has {} stacks, and may have {}", name, stacks.at(name), *owner.max_stacks),
           "Those stay, and new ones are refused."});
  return all;
}

}  // namespace stackvend
