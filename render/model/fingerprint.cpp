#include "render/model/fingerprint.hpp"

#include <algorithm>

namespace stackvend {
namespace {

std::uint32_t scalar_hash(const Json& value, FieldHash path) {
  if (value.is_string()) return path.scalar(ScalarType::String, value.get_ref<const std::string&>());
  if (value.is_boolean()) return path.scalar(ScalarType::Boolean, value.dump());
  return path.scalar(ScalarType::Number, value.is_number_float() ? number_text(value.get<double>()) : value.dump());
}

// The rest of the path to the first difference; built on the way back, so that a match allocates nothing.
std::optional<std::string> difference(const Json& value, FieldHash path, const std::vector<std::uint32_t>& live) {
  const auto holds = [&](std::uint32_t hash) { return std::ranges::binary_search(live, hash); };
  if (value.is_null() || path.secure()) return std::nullopt;
  if (value.is_object()) {
    for (const auto& [name, member] : value.get_ref<const Json::object_t&>())
      if (const auto rest = difference(member, path.key(name), live)) return "." + name + *rest;
    return std::nullopt;
  }
  if (value.is_array()) {
    if (value.empty() ? holds(path.filled_list()) : !holds(path.list(value.size()))) return "";
    for (std::size_t i = 0; i < value.size(); ++i)
      if (const auto rest = difference(value[i], path.index(i), live)) return std::format("[{}]{}", i, *rest);
    return std::nullopt;
  }
  if (!holds(scalar_hash(value, path))) return "";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> first_difference(const Json& rendered_spec, const ObservedObject& live) {
  if (const auto rest = difference(rendered_spec, FieldHash{}, live.fingerprint)) return "spec" + *rest;
  return std::nullopt;
}

}  // namespace stackvend
