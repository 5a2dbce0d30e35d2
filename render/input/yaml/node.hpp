#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/diagnostic.hpp"
#include "render/base/json.hpp"

namespace stackvend {

// A Location that shares its file name, because every node has one.
struct Position {
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;

  Location location() const { return {file ? *file : "", line, column}; }
  bool operator==(const Position& other) const {
    return line == other.line && column == other.column &&
           (file && other.file ? *file == *other.file : file == other.file);
  }
};

struct Member;

// A YAML value that knows where it was written. Aliases and merge keys are already expanded.
struct Node {
  enum class Type { Scalar, List, Map };

  Type type = Type::Scalar;
  Position position;
  Json scalar;  // null, a boolean, a number or a string
  std::vector<Node> items;
  std::vector<Member> members;  // in the file's order, each key once

  bool is_map() const { return type == Type::Map; }
  bool is_list() const { return type == Type::List; }
  bool is_null() const { return type == Type::Scalar && scalar.is_null(); }

  // Null if this is no map or lacks the key.
  const Member* member(std::string_view key) const;
  const Node* find(std::string_view key) const;
  Node* find(std::string_view key);
  // The string at a path of keys such as "metadata.name"; empty if there is none.
  std::string text_at(std::string_view path) const;
  // Where a field such as "spec.plugins[0].slug" is written, or else the nearest field around it.
  Location locate(std::string_view field) const;
  Json to_json() const;
  // The same value, written in the same place.
  bool operator==(const Node& other) const;
};

struct Member {
  std::string key;
  Position position;
  Node value;

  bool operator==(const Member&) const = default;
};

// "a string", "a list" and so on, for messages.
std::string_view describe_type(const Node& node);
// The path of `key` inside the field `parent`. A key that is no plain word is quoted, as paths end up in messages.
std::string field_in(const std::string& parent, const std::string& key);
// For values that no file holds, such as defaults: every node is placed at `position`.
Node node_from_json(const Json& value, const Position& position);

// The value of an unquoted scalar, as Kustomize reads it: `on` and `no` are strings, `012` is octal, `1.0` is 1,
// and a bare date is its midnight in UTC. Empty for infinity and NaN, which JSON cannot hold.
std::optional<Json> resolve_plain_scalar(const std::string& text);

// The same for any scalar, by its tag: "?" if it is unquoted and has none, "!" if it is quoted or a block. A tag that
// YAML does not define leaves it text. Empty if it is not what its tag says, and for !!binary.
std::optional<Json> resolve_scalar(const std::string& text, const std::string& tag);

}  // namespace stackvend
