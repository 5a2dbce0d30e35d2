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

// Takes a part of a text.
struct Slice {
  std::string delimiter;  // empty for the whole
  std::int64_t index = 0;
};

struct ReplacementTarget {
  Target select;
  std::vector<Target> reject;
  std::vector<Text> paths;
  Slice slice;
  bool create = false;
};

struct Replacement {
  Position position;
  Text file;          // if set, the replacements are there, and the rest is empty
  ResourceId source;  // an empty part matches anything
  Text source_path;
  Slice slice;
  std::optional<Text> literal;  // in place of a source
  std::vector<ReplacementTarget> targets;
};

enum class Role : std::uint8_t { Base, Component };

struct Kustomization {
  std::vector<Text> resources;  // followed by the bases
  std::vector<Text> components;
  std::vector<PatchEntry> patches;
  Text space;
  Text prefix;
  Text suffix;
  std::vector<Replacement> replacements;
  std::vector<Member> labels;  // in the order in which they are set
  std::vector<Member> annotations;
};

// Reports what is wrong, and returns the rest so that its errors are found too.
Kustomization decode_kustomization(const Node& root, Role role, Work& work);
// A file that holds one, or a list of them.
std::vector<Replacement> decode_replacements(const Node& root, Work& work);

using Resources = std::vector<Resource>;

// The documents of an inline patch, placed at their lines in the kustomization.
std::vector<Document> read_inline_patch(const PatchEntry& entry, Work& work);
void apply_patch(Resources& resources, const PatchEntry& entry, const std::vector<Document>& patch, Work& work);
// The namespace, name, labels and annotations, which Kustomize sets after the patches.
void set_metadata(Resources& resources, const Kustomization& kustomization, Work& work);
void apply_replacement(Resources& resources, const Replacement& replacement, Work& work);
// Reports and drops each resource that has the identity of an earlier one.
void refuse_duplicates(Resources& resources, Work& work);
void drop_local_config(Resources& resources, Work& work);

}  // namespace stackvend::kustomize
