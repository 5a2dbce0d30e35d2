#pragma once

// What nearly every source file includes, compiled once.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <format>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

// Never called. Clang instantiates what this uses here, and not again in every file, which halves a build.
inline std::string instantiate_common_templates(const std::string& text) {
  nlohmann::json json = nlohmann::json::parse(text);
  json["a"] = {{"b", 1}, {"c", text}, {"d", true}, {"e", std::set<std::string>{text}}};
  json.push_back(json.get<std::map<std::string, std::string>>());
  json.update(json.at(0));
  json.erase("a");
  std::vector<std::string> list = json.at("a");
  list.push_back(json.value("a", ""));
  return std::format("{}{}{}{}", json.dump(), json.get<std::string>(), json == list, std::chrono::sys_seconds());
}
