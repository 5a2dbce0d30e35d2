#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/engine/admission/candidate.hpp"

// Who may ask for what, where many teams share the repository.
namespace stackvend {

struct NamespaceOwner {
  std::vector<std::string> paths;
  std::optional<std::size_t> max_stacks;
  std::optional<std::string> slug_pattern;
  std::optional<std::vector<std::string>> allowed_usages;
  std::optional<std::vector<std::string>> allowed_kinds;
};

enum class UnlistedNamespaces { Allow, Refuse };

const Section<NamespaceOwner>& namespace_owner_section();
const Section<UnlistedNamespaces>& unlisted_namespaces_section();
const Section<std::vector<std::string>>& email_domains_section();

// `glob` is one of an owner's paths.
bool owns_directory(const std::string& glob, const std::string& directory);
// Whether it owns a directory that holds this file of the folder, at any depth.
bool owns_file(const std::string& glob, const Folder& folder, const std::string& file);

// Refuses the candidate, and returns false, if its directory may not use its namespace.
bool check_namespace_owner(Candidate& candidate, const Policy& policy);

// Refuses it for a kind, slug, usage or address that is not allowed.
void check_tenant_rules(Candidate& candidate, const Policy& policy);

// By namespace, the stacks in the ledger whose removal has not begun.
using StackCounts = std::map<std::string, std::size_t>;
bool counts_as_stack(const Record& record);

// Where the new stacks of a namespace would take it over its maxStacks, refuses them all. Returns the namespaces that
// have such a limit and a new stack.
std::vector<std::string> apply_stack_limits(std::map<Identity, Candidate>& candidates, const StackCounts& established,
                                            const Policy& policy);

}  // namespace stackvend
