#include "render/engine/admission/intake.hpp"

#include <mutex>

#include <algorithm>

#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/engine/admission/tenancy.hpp"
#include "render/input/fields/validate.hpp"

namespace stackvend {
namespace {

Diagnostic not_a_request(const Node& root) {
  const std::string kind = root.text_at("kind"), api_version = root.text_at("apiVersion");
  Diagnostic error{.where = root.locate("kind"), .code = "NotARequest", .field = "kind"};
  std::vector<std::string> known;
  for (const Kind& each : kinds()) known.push_back(each.name);
  if (!root.is_map()) {
    error.message = "this document is " + std::string(describe_type(root)) + ", not a request";
    error.remedy = "Remove it, or check the indentation and any line of --- above it.";
  } else if (kind.empty()) {
    error.message = "this document has no kind";
    error.remedy =
        "Add one, with the key spelt exactly kind. If this is the rest of the request above, check its indentation.";
  } else if (is_policy_kind(kind)) {
    error.code = "PolicyInEnabled";
    error.message = "policy is not read from enabled/, or authors could grant themselves anything";
    error.remedy = "Ask the platform team to put it under platform/.";
  } else if (kind == "Secret") {
    error.message = "a Secret does not belong in Git, and is never rendered";
    error.remedy = "Remove it, replace the credential, and keep the new one in the secret store.";
  } else if (api_version.find("crossplane.io/") != std::string::npos ||
             api_version.starts_with("external-secrets.io/")) {
    error.message = "provider and External Secrets objects would bypass the policy, and are never passed through";
    error.remedy = "Ask for it with a request: " + join(known, ", ") + ".";
  } else {
    error.code = "UnknownKind";
    error.message = in_quotes(kind) + " is not a request kind";
    error.remedy = kind == "Kustomization"
                       ? "A kustomization counts only as kustomization.yaml at the top of a directory under enabled/."
                       : choose_from(kind, known);
  }
  return error;
}

const std::map<const Kind*, Field>& schemas_of(const std::string& api_group) {
  static std::mutex mutex;
  static std::map<std::string, std::map<const Kind*, Field>> built;
  const std::lock_guard lock(mutex);
  const auto [schemas, is_new] = built.try_emplace(api_group);
  if (is_new)
    for (const Kind& kind : kinds()) schemas->second.emplace(&kind, document_schema(kind, api_group));
  return schemas->second;
}

class Reader {
 public:
  Reader(const Ledger& ledger, const Policy& policy, const RenderSettings& settings)
      : ledger_(ledger), policy_(policy), settings_(settings), schemas_(schemas_of(settings.api_group)) {}

  void unreadable(const std::string& path, const Diagnostics& errors) {
    if (errors.empty()) return;
    intake_.unreadable.emplace(path, errors.front());
    intake_.unplaced.insert(intake_.unplaced.end(), errors.begin(), errors.end());
  }

  void read(const Folder& folder, const Document& document) {
    Findings findings(document);
    for (const Diagnostic& error : document.errors) findings.add(error);
    // A repeated key often means a missing ---, with a second request lost behind it.
    if (!document.errors.empty()) intake_.unreadable.emplace(folder.path, document.errors.front());

    const Identity id = identity_of(document.root, settings_);
    const Kind* kind = find_kind(id.kind);
    if (!kind) {
      findings.add(not_a_request(document.root));
      return set_aside(folder, document, "", findings.all());
    }
    Diagnostics errors;
    Json whole = validate(document.root, schemas_.at(kind), "", errors);
    for (Diagnostic& error : errors) findings.add(std::move(error));
    const auto faulty = [&](std::string_view field) { return findings.failed_at(field); };
    if (faulty("metadata.name") || faulty("metadata.namespace"))
      return set_aside(folder, document, id.kind, findings.all());

    Candidate candidate{
        kind, id, &folder, &document, path_of(folder, document), std::move(findings), std::move(whole["spec"])};
    enter(std::move(candidate));
  }

  void warn_of_unread(const Folder& folder) {
    for (const UnreadDocument& unread : folder.unread)
      if (find_kind(unread.kind))
        intake_.unplaced.push_back(
            {.where = unread.where,
             .severity = Severity::Warning,
             .code = "UnreadFile",
             .message = "this looks like a request, and its file is not read",
             .remedy = folder.kustomization.empty()
                           ? "End the file's name in .yaml, or take it out of enabled/."
                           : "List it under resources in " + folder.kustomization + ", or take it out of enabled/."});
  }

  Intake finish() {
    // Only the request that keeps its identity is expanded.
    for (auto& [id, contenders] : contenders_)
      if (contenders.front().kind->expand) intake_.candidates.emplace(id, choose(contenders));
    for (const auto& [id, parent] : intake_.candidates)
      for (Candidate& member : expand(parent)) enter(std::move(member));
    for (auto& [id, contenders] : contenders_)
      if (!intake_.candidates.contains(id)) intake_.candidates.emplace(id, choose(contenders));
    return std::move(intake_);
  }

 private:
  void enter(Candidate candidate) {
    candidate.references = references_in(*candidate.kind, candidate.spec, candidate.id.namespace_);
    for (const Identity& referred : candidate.references)
      if (referred.kind == kStackKind) candidate.stack = referred.name;
    const Record* record = ledger_.find(candidate.id);
    if (record && !record->decommission.removed()) candidate.record = record;
    std::vector<Candidate>& contenders = contenders_[candidate.id];
    contenders.push_back(std::move(candidate));
  }

  void set_aside(const Folder& folder, const Document& document, const std::string& kind, const Diagnostics& errors) {
    intake_.unplaced.insert(intake_.unplaced.end(), errors.begin(), errors.end());
    intake_.mention(document, {kind, *first_error(errors)});
    intake_.strangers.emplace(path_of(folder, document), *first_error(errors));
    if (document.root.text_at("metadata.name").empty()) intake_.unreadable.emplace(folder.path, *first_error(errors));
  }

  // The established owner keeps an identity; among newcomers, nobody gets it.
  Candidate choose(std::vector<Candidate>& contenders) {
    std::vector<Candidate*> entitled;
    for (Candidate& each : contenders)
      if (check_namespace_owner(each, policy_)) entitled.push_back(&each);
    std::vector<Candidate*> established = entitled;
    if (entitled.size() > 1)
      std::erase_if(established, [](const Candidate* c) {
        return !c->record || c->record->path != c->path || c->record->parent != c->parent;
      });
    Candidate* owner = established.size() == 1 ? established.front() : nullptr;
    for (Candidate* each : entitled) {
      if (each == owner) continue;
      const Candidate& other = owner ? *owner : *entitled[each == entitled.front() ? 1 : 0];
      each->findings.error("DuplicateRequest", "metadata.name",
                           to_string(each->id) + " is also requested in " + other.path,
                           "Keep one of them, or rename this one.",
                           {{other.document->root.locate("metadata.name"), "also requested here"}});
    }
    Candidate& chosen = owner ? *owner : contenders.front();
    for (const Candidate& each : contenders)
      if (&each != &chosen) pass_over(each);
    return std::move(chosen);
  }

  void pass_over(const Candidate& loser) {
    for (const Diagnostic& diagnostic : loser.findings.all()) {
      if (loser.parent)
        intake_.candidates.at(*loser.parent).findings.adopt(diagnostic);
      else
        intake_.unplaced.push_back(diagnostic);
    }
  }

  const Ledger& ledger_;
  const Policy& policy_;
  const RenderSettings& settings_;
  const std::map<const Kind*, Field>& schemas_;
  std::map<Identity, std::vector<Candidate>> contenders_;
  Intake intake_;
};

}  // namespace

std::vector<Candidate*> Intake::in_order() {
  std::vector<Candidate*> ordered;
  ordered.reserve(candidates.size());
  for (auto& [id, candidate] : candidates) ordered.push_back(&candidate);
  std::ranges::stable_sort(ordered, {}, [](const Candidate* each) { return rank_of(*each->kind); });
  return ordered;
}

void Intake::mention(const Document& document, const Mention& mention) {
  const auto bears = [&](const std::string& name, const std::string& as_kind) {
    if (!name.empty()) mentions.emplace(lower_case(name), Mention{as_kind, mention.cause, mention.is_sure});
  };
  bears(document.root.text_at("metadata.name"), mention.kind);
  bears(document.root.text_at("spec.slug"), mention.kind);
  const Node* spec = document.root.find("spec");
  if (const Node* rungs = spec ? spec->find("rungs") : nullptr)
    for (const Node& rung : rungs->items) bears(rung.text_at("slug"), std::string(kStackKind));
}

Identity identity_of(const Node& document, const RenderSettings& settings) {
  const std::string given = document.text_at("metadata.namespace");
  return {document.text_at("kind"), given.empty() ? settings.default_namespace : given,
          document.text_at("metadata.name")};
}

Field document_schema(const Kind& kind, const std::string& api_group) {
  using namespace field;
  std::vector<Field> metadata = {object_name("name", "The request's name.").required(),
                                 dns_label("namespace", "Where its children go; the default namespace if left out.")};
  // What `kubectl get -o yaml` adds. A UID in a file is never trusted.
  for (const char* name : {"labels", "annotations", "uid", "resourceVersion", "generation", "creationTimestamp",
                           "finalizers", "managedFields"})
    metadata.push_back(ignored(name));
  Field spec = kind.spec;
  spec.members.push_back(ignored("crossplane"));
  return object("", kind.spec.description,
                {choice("apiVersion", "The API group and version.", {api_group + "/v1beta1"}).required(),
                 choice("kind", "The kind of request.", {kind.name}).required(),
                 object("metadata", "Names the request.", std::move(metadata)).required(), std::move(spec).required(),
                 ignored("status")});
}

Intake take_in(const Source& source, const Ledger& ledger, const Policy& policy, const RenderSettings& settings) {
  Reader reader(ledger, policy, settings);
  for (const Diagnostic& error : source.errors) reader.unreadable(error.where.file, {error});
  for (const auto& folder : source.folders) {
    reader.unreadable(folder->path, folder->errors);
    reader.warn_of_unread(*folder);
    for (const Document& document : folder->documents)
      if (const auto defect = defect_in([&] { reader.read(*folder, document); }))
        reader.unreadable(folder->path, {internal_error(document.root.position.location(), *defect)});
  }
  return reader.finish();
}

}  // namespace stackvend
