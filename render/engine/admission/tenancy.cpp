#include "render/engine/admission/tenancy.hpp"

#include <absl/strings/strip.h>

#include <format>

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"

namespace stackvend {
namespace {

using Words = std::vector<std::string>;

// A slug has only letters and digits, so nobody means pay* as an expression.
bool fits_slug(const std::string& slug, const std::string& pattern) {
  if (matches(pattern, "^[a-z0-9*?]*$")) return matches_glob(slug, pattern);
  const bool is_anchored = pattern.starts_with('^') || pattern.ends_with('$');
  return matches(slug, is_anchored ? pattern : "^(?:" + pattern + ")$");
}

Complaint check_slug_pattern(const std::string& pattern) {
  if (is_pattern(pattern) || matches(pattern, "^[a-z0-9*?]*$")) return std::nullopt;
  return "must be a glob or a regular expression";
}

bool is_allowed(const std::string& value, const std::optional<Words>& allowed) {
  return !allowed || std::ranges::count(*allowed, value) > 0;
}

void check_stack(Candidate& stack, const NamespaceOwner& owner) {
  const std::string here = " in the namespace " + stack.id.namespace_, usage = text_at(stack.spec, "/usage");
  if (owner.slug_pattern && !fits_slug(stack.id.name, *owner.slug_pattern))
    stack.findings.error("SlugNotAllowed", "spec.slug", in_quotes(stack.id.name) + " is not allowed" + here,
                         "Use a slug that matches " + *owner.slug_pattern + ".");
  if (!is_allowed(usage, owner.allowed_usages))
    stack.findings.error("UsageNotAllowed", "spec.usage", in_quotes(usage) + " is not allowed" + here,
                         choose_from(usage, *owner.allowed_usages));
}

// One value can hold several addresses, or a name beside one, so whatever follows any @ counts.
std::optional<std::string> foreign_domain(const std::string& text, const Words& allowed) {
  const Words parts = split(text, '@');
  for (std::size_t i = 1; i < parts.size(); ++i) {
    std::string domain = lower_case(parts[i].substr(0, parts[i].find_first_of(" ,;>")));
    const auto admits = [&](std::string_view entry) {
      return matches_glob(domain, lower_case(absl::StripPrefix(entry, "@")));
    };
    if (!matches(domain, "^[a-z0-9.-]+$") || std::ranges::none_of(allowed, admits)) return domain;
  }
  return std::nullopt;
}

void check_address(const Field& field, const Json& value, const std::string& path, const Policy& policy,
                   Findings& findings) {
  if (!field.names_addresses || value.get_ref<const std::string&>().find('@') == std::string::npos) return;
  const std::optional<Words> allowed = policy.value(email_domains_section(), findings, path);
  if (const auto domain = allowed ? foreign_domain(value, *allowed) : std::nullopt)
    findings.error("EmailDomainNotAllowed", path, "the policy allows no address at " + in_quotes(*domain),
                   choose_from(*domain, *allowed));
}

bool check_listed(Candidate& candidate, const Policy& policy) {
  const auto& listed = policy.contents(namespace_owner_section()).entries;
  const std::string& name = candidate.id.namespace_;
  if (listed.contains(name) || policy.value(unlisted_namespaces_section(), candidate.findings, "metadata.namespace") !=
                                   UnlistedNamespaces::Refuse)
    return true;
  Words own;
  for (const auto& entry : policy.all_entries(namespace_owner_section()))
    if (std::ranges::any_of(entry.value.paths,
                            [&](const auto& glob) { return owns_directory(glob, candidate.folder->path); }))
      own.push_back(entry.name);
  candidate.findings.error("NamespaceNotListed", "metadata.namespace",
                           "the policy's namespaceOwners has no namespace " + name,
                           own.empty() ? "Ask the platform team for an entry that names " + candidate.folder->path + "."
                                       : choose_from(name, own));
  return false;
}

}  // namespace

const Section<NamespaceOwner>& namespace_owner_section() {
  using namespace field;
  static const Section<NamespaceOwner> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("namespaceOwners", "A namespace that is listed takes requests only from matching directories.",
                object(
                    {dns_label("namespace", "The namespace.").required(),
                     list("paths", "Globs over the directories under enabled/, such as enabled/payments-*.", nonempty())
                         .required()
                         .into(&NamespaceOwner::paths),
                     integer("maxStacks", "The most stacks that it may have. Rungs count.")
                         .at_least(0)
                         .into(&NamespaceOwner::max_stacks),
                     nonempty(
                         "slugPattern",
                         "What its slugs must match: a glob such as pay*, or a regular expression such as ^pay[a-z]+$.")
                         .checked(check_slug_pattern)
                         .into(&NamespaceOwner::slug_pattern),
                     list("allowedUsages", "The usages that its stacks may have; any if left out.", nonempty())
                         .never_null()
                         .into(&NamespaceOwner::allowed_usages),
                     list("allowedKinds", "The kinds of request that it takes; any if left out.", nonempty())
                         .never_null()
                         .into(&NamespaceOwner::allowed_kinds)}))
               .unique_by("namespace")}};
  return section;
}

const Section<UnlistedNamespaces>& unlisted_namespaces_section() {
  static const Section<UnlistedNamespaces> section{
      {.field = field::choice("unlistedNamespaces",
                              "Whether a namespace that namespaceOwners lacks takes requests. Allow if left out.",
                              {"Allow", "Refuse"})}};
  return section;
}

const Section<Words>& email_domains_section() {
  using namespace field;
  static const Section<Words> section{
      {.field =
           list("allowedEmailDomains", "The domains of the mail addresses that a request may name; any if left out.",
                text().matching(R"(^(@|\*\.)?[A-Za-z0-9.-]+$)",
                                "a domain such as example.org, or *.example.org for those below it"))
               .never_null()}};
  return section;
}

bool owns_directory(const std::string& glob, const std::string& directory) {
  const std::string name = directory.substr(directory.find('/') + 1);
  return std::ranges::any_of(std::array{directory, directory + "/", name, name + "/"},
                             [&](const std::string& form) { return matches_glob(form, glob); });
}

bool owns_file(const std::string& glob, const Folder& folder, const std::string& file) {
  // A kustomization can patch whatever lies below it, so only its own directory counts.
  if (!folder.kustomization.empty()) return owns_directory(glob, folder.path);
  for (std::size_t end = folder.path.size(); end != std::string::npos; end = file.find('/', end + 1))
    if (owns_directory(glob, file.substr(0, end))) return true;
  return false;
}

bool check_namespace_owner(Candidate& candidate, const Policy& policy) {
  const auto owner =
      policy.entry(namespace_owner_section(), candidate.id.namespace_, candidate.findings, "metadata.namespace");
  if (!owner) return check_listed(candidate, policy);
  const Folder& folder = *candidate.folder;
  if (std::ranges::any_of(owner->paths,
                          [&](const std::string& glob) { return owns_file(glob, folder, candidate.path); }))
    return true;
  const std::string directory =
      folder.kustomization.empty() ? candidate.path.substr(0, candidate.path.rfind('/')) : folder.path;
  const bool lies_deeper = !folder.kustomization.empty() && candidate.path.rfind('/') > folder.path.size();
  std::string remedy = "Move the request to " + join(owner->paths, " or ") + ", or use another namespace.";
  if (lies_deeper)
    remedy = "All that " + folder.kustomization +
             " builds counts as lying beside it. Remove that file, or use another namespace.";
  candidate.findings.error("NamespaceNotOwned", "metadata.namespace",
                           "the namespace " + candidate.id.namespace_ + " takes no requests from " + directory,
                           owner->paths.empty() ? "Use another namespace." : remedy);
  return false;
}

void check_tenant_rules(Candidate& candidate, const Policy& policy) {
  if (const Policy::Value& domains = policy.contents(email_domains_section()).whole;
      domains.decoded.has_value() || !domains.faults.empty())
    for_each_value(candidate.spec, candidate.kind->spec, "spec",
                   [&](const Field& field, const Json& value, const std::string& path) {
                     check_address(field, value, path, policy, candidate.findings);
                   });
  const auto owner =
      policy.entry(namespace_owner_section(), candidate.id.namespace_, candidate.findings, "metadata.namespace");
  if (!owner) return;
  if (!candidate.parent && !is_allowed(candidate.id.kind, owner->allowed_kinds))
    candidate.findings.error("KindNotAllowed", "kind",
                             "the namespace " + candidate.id.namespace_ + " takes no " + candidate.id.kind,
                             "Ask the platform team to add it to that namespace's allowedKinds.");
  if (candidate.id.kind == kStackKind) check_stack(candidate, *owner);
}

bool counts_as_stack(const Record& record) {
  return record.id.kind == kStackKind && !record.decommission.removing() && !record.decommission.removed();
}

std::vector<std::string> apply_stack_limits(std::map<Identity, Candidate>& candidates, const StackCounts& established,
                                            const Policy& policy) {
  std::map<std::string, std::vector<Candidate*>> newcomers;
  for (auto& [id, candidate] : candidates)
    if (id.kind == kStackKind && !(candidate.record && counts_as_stack(*candidate.record)))
      newcomers[id.namespace_].push_back(&candidate);
  std::vector<std::string> limited;
  for (const auto& [name, stacks] : newcomers) {
    const auto owner = policy.entry(namespace_owner_section(), name, stacks.front()->findings, "metadata.namespace");
    if (!owner || !owner->max_stacks) continue;
    limited.push_back(name);
    const std::size_t has = established.contains(name) ? established.at(name) : 0;
    const auto exceeds = [&](std::size_t more) { return has + more > *owner->max_stacks; };
    // Those that are refused anyway keep nobody else out, and are told of the limit too.
    const auto sound = static_cast<std::size_t>(std::ranges::count(stacks, false, &Candidate::refused));
    for (Candidate* stack : stacks)
      if (const std::size_t asked = stack->refused() ? stacks.size() : sound; exceeds(asked))
        stack->findings.error("TooManyStacks", "metadata.name",
                              std::format("the namespace {} may have {} stacks; it has {}, and asks for {} more", name,
                                          *owner->max_stacks, has, asked),
                              "Ask for fewer, remove one first, or have the platform team raise its maxStacks.");
  }
  return limited;
}

}  // namespace stackvend
