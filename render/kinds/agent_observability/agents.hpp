#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/stack.hpp"

namespace stackvend::agents {

struct CollectionRef {
  std::string name;
};

// An element of any of the five lists. Each list fills the members that it has fields for.
struct Part {
  std::string key;
  bool enabled = true;
  std::string description, match;  // the provider takes neither empty
  std::vector<std::string> evaluators;
  Json fields = Json::object();

  std::string selector;
  std::optional<std::int64_t> idle_seconds;
  std::vector<std::string> tag_keys, blocked_tools;
  Json redactions = Json::array();

  std::string rule;
  std::vector<CollectionRef> collections;
};

struct AgentObservability {
  std::vector<Part> collections, evaluators, evaluation_rules, hooks, actions;

  void render(Rendering& out) const;
};

}  // namespace stackvend::agents
