#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/engine/pass.hpp"

namespace stackvend {

// Worst first.
enum class Effect { Destroy, Arm, Disarm, HeldWhileArmed, Orphan, Rotate, Update, Create, Wait, Gated, Use };

// A field that has no value on one side is added or removed.
struct Difference {
  std::string object;  // a child's kind and name, or "request"
  std::string field;
  std::optional<Json> before;
  std::optional<Json> after;
};

struct Subject {
  Identity id;
  std::string path;
  std::string slug;  // of the stack that it is or refers to
};

// One effect on one or more requests. With several, kSlugPlaceholder stands for the slug of each.
struct PlannedChange {
  Effect effect = Effect::Update;
  std::vector<Subject> requests;
  std::string summary;
  std::vector<std::string> details;
  std::vector<Difference> differences;
};

inline constexpr std::string_view kSlugPlaceholder = "<slug>";

struct FileEdit {
  enum class Type { Added, Changed, Removed } type = Type::Changed;
  std::string path;
};

struct Plan {
  std::optional<Stop> stop;            // when set, all else is empty
  std::vector<PlannedChange> changes;  // sorted by effect
  // Under platform/. Empty when the published source is not at hand.
  std::optional<std::vector<FileEdit>> policy_edits;
  Diagnostics diagnostics;
  std::vector<std::string> holds;
  Pacing pacing;  // after the first pass
  bool refused = false;

  // The number of requests with this effect.
  std::size_t count(Effect effect) const;
};

// Lets the next plan leave out the requests that are as they were in this one, and had nothing to show.
struct PlanCache {
  Cache unpaced;
  Cache paced;
};

// What publishing `input.source` over `input.output`, which must be set, would do in this pass and the ones that follow
// from it, once any freeze or rollout is over. `published_source` is the tree that the output was rendered from, or
// null.
Plan make_plan(const PassInput& input, const Tree* published_source, PlanCache* cache = nullptr);

}  // namespace stackvend
