#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/input/kustomize/resource.hpp"

namespace re2 {
class RE2;
}  // namespace re2

namespace stackvend::kustomize {

// A regular expression that must match the whole text. The default one matches anything.
class Pattern {
 public:
  static std::optional<Pattern> parse(const std::string& text);
  bool matches(const std::string& text) const;
  bool is_default() const { return !expression_; }

 private:
  std::shared_ptr<const re2::RE2> expression_;
};

// One term of a Kubernetes label selector.
struct Requirement {
  std::string key;
  std::vector<std::string> values;  // none: the key only has to exist
  bool negated = false;
};

std::optional<std::vector<Requirement>> parse_selector(const std::string& text);

struct Target {
  Pattern group;
  Pattern version;
  Pattern kind;
  Pattern name;
  Pattern space;
  std::vector<Requirement> labels;
  std::vector<Requirement> annotations;

  bool selects(const Resource& resource) const;
  // A replacement goes by every identity that a resource has had, and rejects it by that or by its labels alone.
  bool selects_for_replacement(const Resource& resource) const;
  bool rejects(const Resource& resource) const;
};

}  // namespace stackvend::kustomize
