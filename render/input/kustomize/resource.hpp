#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/input/kustomize/work.hpp"

namespace stackvend::kustomize {

struct ResourceId {
  std::string name;
  std::string space;  // Kustomize counts a missing namespace as "default"
  std::string kind;
  std::string group;
  std::string version;

  auto operator<=>(const ResourceId&) const = default;
};

struct Resource {
  Document document;
  ResourceId id;
  std::vector<ResourceId> earlier;  // oldest first; patches may still use these

  const ResourceId& original() const { return earlier.empty() ? id : earlier.front(); }
  bool was_ever(const ResourceId& wanted) const;
  // The earlier ones, and the present one without a default namespace.
  std::vector<ResourceId> ids_as_written() const;
};

ResourceId id_of(const Node& root);
std::string describe(const ResourceId& id);
// Reports a document without the kind and name that Kustomize needs.
bool check_identified(const Node& root, const Position& where, Work& work);

// A scalar as text, whatever its type.
std::string text_of(const Node& value);
// One label or annotation; `section` is "labels" or "annotations".
std::optional<std::string> metadata_entry(const Node& root, std::string_view section, std::string_view key);

void set_member(Node& map, Member member);
void erase_member(Node& map, std::string_view key);

}  // namespace stackvend::kustomize
