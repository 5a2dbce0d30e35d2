#pragma once

#include <string>
#include <vector>

#include "render/input/fields/field.hpp"
#include "render/input/yaml/node.hpp"

namespace stackvend {

// Checks `node` against `schema`, adds every fault to `errors`, and returns the value with its defaults filled in.
// A faulty or missing value is replaced by a stand-in of the right type, so the result always decodes and later
// checks can add their errors to the same report. `path` is the field path of `node`.
Json validate(const Node& node, const Field& schema, const std::string& path, Diagnostics& errors);

// Gives a value that was once validated the defaults that it lacks.
void add_defaults(Json& value, const Field& schema);

using FieldVisitor = std::function<void(const Field&, const Json& value, const std::string& path)>;
// A validated value, and each in it that has a declaration, but for those in maps.
void for_each_value(const Json& value, const Field& schema, const std::string& path, const FieldVisitor& visit);

inline constexpr const char* kProviderRejects = "ProviderRejects";

struct UnmetDemand {
  std::string field;
  std::string complaint;
  const Field* declared = nullptr;
  Json value;
};

// The rules of the provider that a validated value breaks.
std::vector<UnmetDemand> unmet_demands(const Json& value, const Field& schema, const std::string& path);

struct ForbiddenChange {
  std::string field;
  Json accepted;  // null if the field was not set
};

// The immutable fields that differ between two validated values.
std::vector<ForbiddenChange> forbidden_changes(const Json& accepted, const Json& proposed, const Field& schema,
                                               const std::string& path);

}  // namespace stackvend
