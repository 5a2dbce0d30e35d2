#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "render/input/kustomize/work.hpp"

namespace stackvend::kustomize {

struct Pointer {
  std::string text;
  std::vector<std::string> steps;
  Position position;
};

struct Operation {
  enum class Verb : std::uint8_t { Add, Remove, Replace, Move, Copy, Test };

  Verb verb = Verb::Add;
  Pointer path;
  Pointer from;
  Node value;
};

std::optional<std::vector<Operation>> decode_json_patch(const Node& list, Work& work);

// RFC 6902 with Kustomize's leniencies: a missing last key reads as null, and a negative index counts from the end.
// Stops at the first operation that fails, and reports it.
bool apply_json_patch(Node& root, const std::vector<Operation>& operations, Work& work);

// A strategic merge of two maps as it acts on a custom resource: maps merge and lists are replaced whole.
void merge_patch(Node& map, const Node& patch, Work& work);

}  // namespace stackvend::kustomize
