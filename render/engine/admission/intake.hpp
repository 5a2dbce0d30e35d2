#pragma once

#include <map>
#include <string>
#include <vector>

#include "render/engine/admission/candidate.hpp"
#include "render/engine/admission/tenancy.hpp"
#include "render/engine/pass.hpp"
#include "render/input/source/source.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {

// A name that a refused document bears. A typo is no removal, so a request of that name is held.
struct Mention {
  std::string kind;  // empty if the document's kind is none of ours
  Diagnostic cause;
  // A sure sign that the request is there, which calls back a removal that has begun. Others only keep one from
  // starting.
  bool is_sure = true;
};

struct Intake {
  std::map<Identity, Candidate> candidates;
  Diagnostics unplaced;  // errors of files and documents that belong to no candidate
  std::multimap<std::string, Mention> mentions;
  // By directory, the first fault that could hide a request. While there is one, no removal starts.
  std::map<std::string, Diagnostic> unreadable;

  // By file, the first document that could not be told to be any request.
  std::map<std::string, Diagnostic> strangers;

  // Those whose new stacks count towards a limit, together with any that other groups have.
  std::vector<std::string> limited_namespaces;

  // Each after those that it refers to or expands into, and otherwise by identity.
  std::vector<Candidate*> in_order();
  void mention(const Document& document, const Mention& mention);
};

// Validates every document against its schema, and leaves one candidate for each identity.
Intake take_in(const Source& source, const Ledger& ledger, const Policy& policy, const RenderSettings& settings);

// Where a kind comes in that order.
inline int rank_of(const Kind& kind) { return kind.expand ? std::numeric_limits<int>::max() : kind.depth; }

// What a document says that it is, valid or not.
Identity identity_of(const Node& document, const RenderSettings& settings);
// The whole document of a kind: apiVersion, kind, metadata and spec.
Field document_schema(const Kind& kind, const std::string& api_group);

// Judges every candidate by itself: against its last accepted spec, the policy and its stack. Learns its UID, its
// Review 1 and its claims.
void admit_all(Intake& intake, const Ledger& ledger, const StackCounts& stacks, const Policy& policy,
               const PassInput& input);

// Refuses it, and takes back its Review 1.
void set_aside_as_broken(Candidate& candidate, const Diagnostic& cause);

// Judges again those that refer to a request that was refused since, this time by its last accepted spec.
void readmit_dependants(Intake& intake, const Ledger& ledger, const Policy& policy, const PassInput& input);

// The requests that a `parent` such as a ladder stands for, validated like any other. Their errors point into the
// parent's document.
std::vector<Candidate> expand(const Candidate& parent);

// Refuses a request and all that it expands into, where one of them is refused.
// Returns whether that refused any more.
bool spread_refusals(std::map<Identity, Candidate>& candidates);

}  // namespace stackvend
