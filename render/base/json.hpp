#pragma once

#include <nlohmann/json.hpp>

namespace stackvend {

// Keys are sorted, so equal values give equal bytes.
using Json = nlohmann::json;

// By a JSON pointer. The fallback stands for what is missing, and for text also for a value of another type.
inline Json value_at(const Json& json, const std::string& pointer, const Json& fallback = {}) {
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : fallback;
}

inline std::string text_at(const Json& json, const std::string& pointer, const std::string& fallback = "") {
  const Json value = value_at(json, pointer);
  return value.is_string() ? value.get<std::string>() : fallback;
}

}  // namespace stackvend
