#pragma once

#include <optional>
#include <set>
#include <string>

#include "render/kinds/registry.hpp"
#include "render/lifecycle/arming.hpp"

namespace stackvend {

// A document that is known to be a request with some identity, on its way to being accepted or refused.
struct Candidate {
  const Kind* kind = nullptr;
  Identity id;
  const Folder* folder = nullptr;
  const Document* document = nullptr;
  std::string path;  // the file under enabled/ that asks for it
  Findings findings;
  Json spec;  // validated, with defaults
  std::vector<Identity> references;
  std::string stack;  // the one of those that is a stack, if any

  std::optional<Identity> parent;  // the request that it was expanded from
  const Record* record = nullptr;  // null unless it is published and not wholly removed
  std::string uid;
  Review review;
  Renderer request;
  Json details = Json::object();
  std::set<Claim> claims;                            // its children among them
  std::set<Claim> implied;                           // those of them that no record lists
  std::map<std::string, std::string> named_secrets;  // each with its field
  // Its published children that it wants no more, where the policy has such access revoked.
  std::vector<const ChildRecord*> revoked;

  bool frozen = false;  // so what is published for it may stay, whatever it asks for now
  bool broken = false;  // judging it failed, or its record is damaged, so its kind's code is not run again

  bool refused() const { return !request || findings.failed(); }
  bool starts_revocation() const { return std::ranges::count(revoked, false, &ChildRecord::revoking) > 0; }
  Identity stack_id() const { return {std::string(kStackKind), id.namespace_, stack}; }
};

}  // namespace stackvend
