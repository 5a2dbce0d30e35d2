#include "render/provider/edits.hpp"

#include "render/model/fingerprint.hpp"

namespace stackvend {
namespace {

// An element that leaves a list is an ordinary change.
std::optional<std::string> first_unset(const Json& before, const Json& after) {
  for (const auto& [key, value] : before.items()) {
    if (!after.contains(key) || (after.at(key).empty() && !value.empty())) return key;
    if (const auto inner = value.is_object() ? first_unset(value, after.at(key)) : std::nullopt)
      return key + "/" + *inner;
  }
  return std::nullopt;
}

}  // namespace

std::optional<FixedEdit> fixed_edit(const ResourceType& type, const Json& before, const Json& after,
                                    const std::string& settled) {
  const TypeTraits& traits = traits_of(type);
  // What only observes has made nothing that a second one could duplicate.
  const bool replaces = traits.fixed_edits == FixedEdits::Replace ||
                        value_at(after, "/spec/managementPolicies") == Json::array({"Observe"});
  for (const std::string& field : traits.fixed) {
    const bool is_name = field == kExternalName;
    const std::string path =
        is_name ? "/metadata/annotations/crossplane.io~1external-name" : "/spec/forProvider/" + field;
    const Json was = value_at(before, path), is = value_at(after, path);
    if (was != is && field != settled) return FixedEdit{field, was, is, replaces};
  }
  for (const std::string& field : traits.replaced_if_unset) {
    const std::string path = "/spec/forProvider/" + field;
    if (const Json was = value_at(before, path); !was.is_null() && value_at(after, path).is_null())
      return FixedEdit{field, was, nullptr, true};
  }
  if (!traits.unset_is_fixed) return std::nullopt;
  const Json was = value_at(before, "/spec/forProvider");
  const std::optional<std::string> unset = first_unset(was, value_at(after, "/spec/forProvider"));
  return unset ? std::optional(FixedEdit{*unset, value_at(was, "/" + *unset), nullptr, replaces}) : std::nullopt;
}

bool differs_in_fixed_field(const ResourceType& type, const Json& spec, const ObservedObject& live) {
  Json part = Json::object();
  for (const std::string& field : traits_of(type).fixed)
    if (const Json::json_pointer pointer("/forProvider/" + field); spec.contains(pointer))
      part[pointer] = spec.at(pointer);
  return first_difference(part, live).has_value();
}

std::optional<std::string> unemptied_list(const ResourceType& type, const Json& spec, const Lookup& seen) {
  for (const std::string& list : traits_of(type).never_emptied)
    if (value_at(spec, "/forProvider/" + list) == Json::array() && reports_elements(seen, list)) return list;
  return std::nullopt;
}

}  // namespace stackvend
