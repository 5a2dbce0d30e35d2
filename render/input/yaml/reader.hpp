#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "render/input/yaml/node.hpp"

namespace stackvend {

// What values and text cost to hold, as one number.
inline std::size_t weight_of(std::size_t nodes, std::size_t text_bytes) { return std::max(nodes * 16, text_bytes); }

struct ReadLimits {
  std::size_t file_bytes = 4U << 20U;
  std::size_t depth = 64;
  std::size_t documents = 100'000;
  // After alias expansion. What bears an anchor counts once more, for the copy that its aliases are made from.
  std::size_t nodes = 1'000'000;
  std::size_t text_bytes = 16U << 20U;
  std::size_t weight = std::numeric_limits<std::size_t>::max();
};

struct YamlDocument {
  Node root;
  Diagnostics errors;  // faults that leave the rest of the document readable, such as a repeated key
};

struct YamlFile {
  std::vector<YamlDocument> documents;  // without the empty ones; none if the file has an error
  Diagnostics errors;
  std::size_t nodes = 0;  // as counted against the limits, also up to an error
  std::size_t text_bytes = 0;
};

// Reads YAML or JSON in UTF-8 or UTF-16. Messages quote keys, but never a value.
YamlFile read_yaml(std::string_view bytes, const std::string& file_name, const ReadLimits& limits = {});

Diagnostic file_too_large(const std::string& file_name, const ReadLimits& limits = {});

}  // namespace stackvend
