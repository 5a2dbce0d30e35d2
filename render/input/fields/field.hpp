#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/base/json.hpp"

namespace stackvend {

// The one declaration of a field. Validation, immutability, the JSON Schema and the field reference all read it.
struct Field {
  enum class Type { Text, Flag, Integer, Number, Time, Duration, Object, List, Map, Anything, Ignored, Forbidden };
  enum class Change { Free, Never, NeverOnceSet };
  // Returns what is wrong with a value that passed the other rules, as "must ...".
  using Check = std::function<std::optional<std::string>(const Json&)>;

  Type type = Type::Text;
  std::string name;
  std::string description;  // for Forbidden, the remedy
  bool is_required = false;
  std::optional<Json> fallback;
  // Bounds a number's value, a text's code points or a list's length.
  std::optional<double> least;
  std::optional<double> most;
  std::string pattern;
  std::string pattern_in_words;
  std::vector<std::string> choices;
  std::vector<Field> members;  // an Object's fields; the one element of a List or Map
  bool is_distinct = false;
  std::string unique_key;
  bool is_null_refused = false;  // otherwise null counts as omitted
  bool is_sensitive = false;     // messages never show the value
  Change change = Change::Free;
  Check check;

  const Field& element() const { return members.front(); }
  const Field* member(std::string_view key) const;

  Field&& required() &&;
  // For an Object, `otherwise(Json::object())` fills in the defaults inside it when it is omitted.
  Field&& otherwise(Json value) &&;
  Field&& at_least(double bound) &&;
  Field&& at_most(double bound) &&;
  Field&& between(double low, double high) &&;
  Field&& matching(std::string expression, std::string in_words) &&;
  Field&& distinct() &&;
  Field&& unique_by(std::string key) &&;
  Field&& never_null() &&;
  Field&& sensitive() &&;
  Field&& immutable() &&;
  Field&& immutable_once_set() &&;
  Field&& checked(Check rule) &&;
};

// The element of a list or map needs no name or description.
namespace field {

Field text(std::string name = "", std::string description = "");
Field choice(std::string name, std::string description, std::vector<std::string> choices);
Field flag(std::string name, std::string description);
Field integer(std::string name, std::string description);
Field number(std::string name, std::string description);
Field time(std::string name, std::string description);
Field duration(std::string name, std::string description);
Field object(std::string name, std::string description, std::vector<Field> members);
Field object(std::vector<Field> members);
Field list(std::string name, std::string description, Field element);
Field map(std::string name, std::string description, Field element);
Field anything(std::string name, std::string description);
Field ignored(std::string name);
Field forbidden(std::string name, std::string remedy);

// For an object that must have one of these members, and only one.
Field::Check exactly_one_of(std::vector<std::string> names);

// Shapes that several kinds share.
Field nonempty(std::string name = "", std::string description = "");
Field nonblank(std::string name = "", std::string description = "");
Field slug(std::string name, std::string description);
Field region(std::string name, std::string description);
Field dns_label(std::string name, std::string description);
Field object_name(std::string name, std::string description);
// The name of a usage, profile or class.
Field short_name(std::string name, std::string description);
Field secret_ref(std::string name, std::string description);
// spec.stackRef. A kind that has it is a dependant of that stack.
Field stack_ref();

}  // namespace field
}  // namespace stackvend
