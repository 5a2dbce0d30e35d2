#pragma once

#include <map>
#include <string>
#include <vector>

#include "render/engine/admission/candidate.hpp"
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

}  // namespace stackvend
