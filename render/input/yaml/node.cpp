#include "render/input/yaml/node.hpp"

#include <algorithm>
#include <utility>

#include "render/base/text.hpp"

namespace stackvend {

const Member* Node::member(std::string_view key) const {
  const auto found = std::ranges::find(members, key, &Member::key);
  return found == members.end() ? nullptr : &*found;
}

const Node* Node::find(std::string_view key) const {
  const Member* found = member(key);
  return found ? &found->value : nullptr;
}

Node* Node::find(std::string_view key) { return const_cast<Node*>(std::as_const(*this).find(key)); }

std::string Node::text_at(std::string_view path) const {
  const std::size_t dot = path.find('.');
  const Node* next = find(path.substr(0, dot));
  if (!next) return "";
  if (dot != std::string_view::npos) return next->text_at(path.substr(dot + 1));
  return next->scalar.is_string() ? next->scalar.get<std::string>() : "";
}

Location Node::locate(std::string_view field) const {
  const Node* node = this;
  Position place = position;
  for (const std::string& segment : split(field, '.')) {
    const std::vector<std::string> steps = split(segment, '[');
    const Member* found = node->member(steps[0]);
    if (!found) break;
    node = &found->value;
    place = node->type == Type::Scalar && !node->is_null() ? node->position : found->position;
    for (std::size_t i = 1; i < steps.size(); ++i) {
      const std::size_t index = std::strtoul(steps[i].c_str(), nullptr, 10);
      if (index >= node->items.size()) return place.location();
      node = &node->items[index];
      place = node->position;
    }
  }
  return place.location();
}

bool Node::operator==(const Node& other) const {
  // Json takes 1 and 1.0 for equal.
  return type == other.type && position == other.position && scalar.type() == other.scalar.type() &&
         scalar == other.scalar && items == other.items && members == other.members;
}

Json Node::to_json() const {
  if (type == Type::Scalar) return scalar;
  Json value = is_list() ? Json::array() : Json::object();
  for (const Node& item : items) value.push_back(item.to_json());
  for (const Member& entry : members) value[entry.key] = entry.value.to_json();
  return value;
}

std::string_view describe_type(const Node& node) {
  if (node.is_map()) return "a map";
  if (node.is_list()) return "a list";
  if (node.scalar.is_string()) return "a string";
  if (node.scalar.is_boolean()) return "a boolean";
  return node.scalar.is_number() ? "a number" : "null";
}

std::string field_in(const std::string& parent, const std::string& key) {
  const bool word =
      !key.empty() && key.size() <= 64 && std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; });
  return (parent.empty() ? "" : parent + ".") + (word ? key : in_quotes(key));
}

Node node_from_json(const Json& value, const Position& position) {
  Node node{.position = position};
  if (value.is_object()) {
    node.type = Node::Type::Map;
    for (const auto& [key, inner] : value.items())
      node.members.push_back({key, position, node_from_json(inner, position)});
  } else if (value.is_array()) {
    node.type = Node::Type::List;
    for (const Json& item : value) node.items.push_back(node_from_json(item, position));
  } else {
    node.scalar = value;
  }
  return node;
}

}  // namespace stackvend
