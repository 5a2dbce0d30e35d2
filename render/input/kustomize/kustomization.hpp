#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/input/kustomize/target.hpp"

namespace stackvend::kustomize {

struct Text {
  std::string value;
  Position position;
};

// One entry of `patches`. It has a path or inline text, never both.
struct PatchEntry {
  Position position;
  Text path;
  Text text;
  std::optional<Position> block;  // where the inline text starts, if it is laid out line by line
  std::optional<Target> target;
  bool allow_name_change = false;
  bool allow_kind_change = false;
};

struct Kustomization {
  std::vector<Text> resources;  // followed by the bases
  std::vector<PatchEntry> patches;
  Text space;
  std::vector<Member> labels;  // in the order in which they are set
  std::vector<Member> annotations;
};

// Reports what is wrong, and returns the rest so that its errors are found too.
Kustomization decode_kustomization(const Node& root, Work& work);

}  // namespace stackvend::kustomize
