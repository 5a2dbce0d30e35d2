#pragma once

#include <optional>
#include <string>

#include "render/base/json.hpp"
#include "render/provider/outside_type.hpp"

// Edits of a managed resource that the provider cannot carry out, by the facts of the type table.
namespace stackvend {

struct FixedEdit {
  std::string field;
  Json before;  // null where it is not set
  Json after;
  bool replaces = false;

  // To follow the child's name.
  std::string cause() const {
    return "the provider cannot " + std::string(after.is_null() ? "unset" : "change") + " its " + field + " in place";
  }
};

// The first one between two manifests. `settled` is a field whose new value is what the provider reports.
std::optional<FixedEdit> fixed_edit(const ResourceType& type, const Json& before, const Json& after,
                                    const std::string& settled = "");

// Whether applying `spec` to the live object would change a fixed field.
bool differs_in_fixed_field(const ResourceType& type, const Json& spec, const ObservedObject& live);

// A list that `spec` empties, and in which the provider still reports something.
std::optional<std::string> unemptied_list(const ResourceType& type, const Json& spec, const Lookup& seen);

}  // namespace stackvend
