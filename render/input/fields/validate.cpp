#include "render/input/fields/validate.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "render/base/text.hpp"
#include "render/base/time.hpp"
#include "render/base/vectors.hpp"

namespace stackvend {
namespace {

using Type = Field::Type;

// A file of a million wrong values would otherwise yield a million messages.
constexpr std::size_t kMostErrors = 200;

Json stand_in(const Field& field) {
  switch (field.type) {
    case Type::Text:
      return field.fallback ? *field.fallback : Json(field.choices.empty() ? "" : field.choices.front());
    case Type::Flag:
      return field.fallback ? *field.fallback : Json(false);
    case Type::Integer:
    case Type::Number:
      return static_cast<std::int64_t>(field.least.value_or(0));
    case Type::Time:
      return format_time(Time());
    case Type::Duration:
      return "1h";
    case Type::List:
      return Json::array();
    default:
      break;
  }
  Json value = Json::object();
  if (field.type == Type::Object)
    for (const Field& member : field.members)
      if (member.is_required || member.fallback) value[member.name] = stand_in(member);
  return value;
}

bool has_type(const Node& node, Type type) {
  switch (type) {
    case Type::Flag:
      return node.scalar.is_boolean();
    case Type::Integer:
      return node.scalar.is_number_integer();
    case Type::Number:
      return node.scalar.is_number();
    case Type::List:
      return node.is_list();
    case Type::Object:
    case Type::Map:
      return node.is_map();
    default:
      return node.scalar.is_string();
  }
}

// What a field of this type must be, and how to write one.
std::pair<std::string_view, std::string_view> expectation(const Node& node, Type type) {
  switch (type) {
    case Type::Flag:
      return {"true or false", "Write true or false, without quotes; yes, no, on and off are read as text."};
    case Type::Integer:
      return {"a whole number", "Write digits only, without quotes."};
    case Type::Number:
      return {"a number", "Write it without quotes, with a point for a fraction."};
    case Type::List:
      return {"a list", "Start each element with \"- \", or write [a, b]."};
    case Type::Object:
    case Type::Map:
      return {"a map", "Write its fields on indented lines below it, as name: value."};
    case Type::Duration:
      return {"a duration", "Give a unit, as in 720h."};
    default:
      return {"a string", node.type == Node::Type::Scalar ? "Put the value in quotes." : "Give one value, in quotes."};
  }
}

std::string bounds_in_words(const Field& field) {
  const auto whole = [](double bound) { return static_cast<std::int64_t>(bound); };
  if (field.least && field.least == field.most) return std::format("exactly {}", whole(*field.least));
  if (field.least && field.most) return std::format("{} to {}", whole(*field.least), whole(*field.most));
  return field.least ? std::format("at least {}", whole(*field.least)) : std::format("at most {}", whole(*field.most));
}

bool within_bounds(const Field& field, double value) {
  return value >= field.least.value_or(value) && value <= field.most.value_or(value);
}

class Validator {
 public:
  explicit Validator(Diagnostics& errors) : errors_(errors), limit_(errors.size() + kMostErrors) {}

  // `named_at` is the key or list element that holds the value, where errors about a whole collection point.
  Json value(const Node& node, const Field& field, const std::string& path, const Position& named_at) {
    if (field.type == Type::Anything) return node.to_json();
    const Position& where = node.type == Node::Type::Scalar && !node.is_null() ? node.position : named_at;
    if (!has_type(node, field.type)) {
      const auto [wanted, remedy] = expectation(node, field.type);
      fail(where, "WrongType", path, std::format("must be {}, but is {}", wanted, describe_type(node)),
           std::string(remedy));
      return stand_in(field);
    }
    const std::size_t before = faults_;
    Json result = field.type == Type::Object ? object(node, field, path, where)
                  : field.type == Type::Map  ? map(node, field, path)
                  : field.type == Type::List ? list(node, field, path, where)
                                             : scalar(node, field, path);
    if (field.check && faults_ == before)
      if (const auto fault = field.check(field, result)) fail(where, "InvalidValue", path, *fault, field.description);
    return result;
  }

 private:
  Json scalar(const Node& node, const Field& field, const std::string& path) {
    if (node.scalar.is_string()) return text(node, field, path);
    if (!node.scalar.is_number()) return node.scalar;
    const auto number = node.scalar.get<double>();
    if (within_bounds(field, number) && std::abs(number) < 9e18) return node.scalar;
    fail(node.position, "OutOfRange", path, node.scalar.dump() + " is out of range",
         "Give " + (within_bounds(field, number) ? "a smaller number" : bounds_in_words(field)) + ".");
    return stand_in(field);
  }

  Json text(const Node& node, const Field& field, const std::string& path) {
    const auto& given = node.scalar.get_ref<const std::string&>();
    const auto refuse = [&](const char* code, const std::string& fault, const std::string& remedy) {
      fail(node.position, code, path, (field.is_sensitive ? "the value" : in_quotes(given)) + " " + fault, remedy);
      return field.type == Type::Text && field.choices.empty() ? node.scalar : stand_in(field);
    };
    if (field.type == Type::Time && !parse_time(given))
      return refuse("InvalidValue", "is not an RFC 3339 date and time", "Write it as 2030-01-10T00:00:00Z.");
    if (field.type == Type::Duration && !parse_duration(given))
      return refuse("InvalidValue", "is not a duration",
                    "Use h, m and s, as in 720h or 1h30m; there is no unit for days.");
    if (!field.choices.empty() && std::ranges::find(field.choices, given) == field.choices.end()) {
      std::vector<std::string> shown;
      shown.reserve(field.choices.size());
      for (const std::string& choice : field.choices) shown.push_back(choice.empty() ? "\"\"" : choice);
      return refuse("NotAllowed", "is not an allowed value", "Use one of: " + join(shown, ", ") + ".");
    }
    if (const std::size_t length = count_code_points(given); !within_bounds(field, static_cast<double>(length)))
      return refuse("OutOfRange", std::format("has {} characters", length), "Use " + bounds_in_words(field) + ".");
    if (!field.pattern.empty() && !matches(given, field.pattern))
      return refuse("InvalidValue", "has the wrong form", "Use " + field.pattern_in_words + ".");
    return node.scalar;
  }

  Json list(const Node& node, const Field& field, const std::string& path, const Position& where) {
    if (!within_bounds(field, static_cast<double>(node.items.size())))
      fail(where, "OutOfRange", path, std::format("has {} elements", node.items.size()),
           "Give " + bounds_in_words(field) + ".");
    Json result = Json::array();
    std::set<Json> seen;
    for (const Node& item : node.items) {
      if (errors_.size() >= limit_) break;
      const std::string item_path = std::format("{}[{}]", path, result.size());
      const std::size_t before = faults_;
      result.push_back(value(item, field.element(), item_path, item.position));
      if (faults_ != before || (!field.is_distinct && field.unique_key.empty())) continue;
      if (!seen.insert(field.is_distinct ? result.back() : result.back().at(field.unique_key)).second)
        fail(item.position, "Repeated", item_path,
             field.is_distinct ? "repeats an earlier element"
                               : "has the same " + field.unique_key + " as an earlier element",
             "Keep one of them.");
    }
    return result;
  }

  Json map(const Node& node, const Field& field, const std::string& path) {
    Json result = Json::object();
    for (const Member& entry : node.members)
      result[entry.key] = value(entry.value, field.element(), field_in(path, entry.key), entry.position);
    return result;
  }

  Json object(const Node& node, const Field& field, const std::string& path, const Position& where) {
    std::set<std::string> misspelt;
    for (const Member& given : node.members)
      if (errors_.size() < limit_ && !field.member(given.key)) misspelt.insert(unknown_field(given, field, path));

    Json result = Json::object();
    for (const Field& member : field.members) {
      if (member.type == Type::Ignored) continue;
      const std::string member_path = field_in(path, member.name);
      const Member* given = node.member(member.name);
      const bool present = given && (!given->value.is_null() || member.is_null_refused);
      if (present && member.type == Type::Forbidden) {
        fail(given->position, "ForbiddenField", member_path, "is not supported", member.description);
      } else if (present) {
        result[member.name] = value(given->value, member, member_path, given->position);
      } else if (member.fallback) {
        result[member.name] = value(node_from_json(*member.fallback, where), member, member_path, where);
      } else if (member.is_required) {
        fail(given ? given->position : where, "MissingField", member_path, "is required",
             misspelt.contains(member.name) ? "Correct its spelling." : "Add it. " + member.description);
        result[member.name] = stand_in(member);
      }
    }
    return result;
  }

  // Returns the field that was probably meant, or an empty name.
  std::string unknown_field(const Member& given, const Field& field, const std::string& path) {
    std::vector<std::string> known;
    for (const Field& member : field.members)
      if (member.type != Type::Forbidden && member.type != Type::Ignored) known.push_back(member.name);
    const std::optional<std::string> meant = nearest(given.key, known);
    fail(given.position, "UnknownField", field_in(path, given.key), "is not a known field",
         meant           ? "Did you mean " + *meant + "?"
         : known.empty() ? "Remove it."
                         : "Check its indentation. The fields here are: " + join_some(known, 20) + ".");
    return meant.value_or("");
  }

  void fail(const Position& where, const char* code, const std::string& path, std::string message, std::string remedy) {
    ++faults_;
    if (errors_.size() >= limit_) return;
    errors_.push_back({.where = where.location(),
                       .code = code,
                       .field = path,
                       .message = std::move(message),
                       .remedy = std::move(remedy)});
  }

  Diagnostics& errors_;
  std::size_t limit_;
  std::size_t faults_ = 0;
};

void compare(const Json& accepted, const Json& proposed, const Field& field, const std::string& path,
             std::vector<ForbiddenChange>& changes) {
  if (accepted == proposed) return;
  if (field.change == Field::Change::Never || (field.change == Field::Change::NeverOnceSet && !accepted.is_null())) {
    changes.push_back({path, accepted});
    return;
  }
  static const Json missing;
  if (field.type == Type::Object) {
    const auto at = [](const Json& value, const std::string& key) -> const Json& {
      return value.contains(key) ? value[key] : missing;
    };
    for (const Field& member : field.members)
      compare(at(accepted, member.name), at(proposed, member.name), member, field_in(path, member.name), changes);
  } else if (field.type == Type::List) {
    const auto at = [](const Json& value, std::size_t index) -> const Json& {
      return index < value.size() ? value[index] : missing;
    };
    for (std::size_t i = 0; i < std::max(accepted.size(), proposed.size()); ++i)
      compare(at(accepted, i), at(proposed, i), field.element(), std::format("{}[{}]", path, i), changes);
  }
}

}  // namespace

Json validate(const Node& node, const Field& schema, const std::string& path, Diagnostics& errors) {
  return Validator(errors).value(node, schema, path, node.position);
}

void add_defaults(Json& value, const Field& schema) {
  if ((schema.type == Type::List && value.is_array()) || (schema.type == Type::Map && value.is_object()))
    for (Json& element : value) add_defaults(element, schema.element());
  if (schema.type != Type::Object || !value.is_object()) return;
  for (const Field& member : schema.members) {
    auto given = value.find(member.name);
    if (given == value.end() && member.fallback) given = value.emplace(member.name, *member.fallback).first;
    if (given != value.end()) add_defaults(*given, member);
  }
}

void for_each_value(const Json& value, const Field& schema, const std::string& path, const FieldVisitor& visit) {
  visit(schema, value, path);
  if (schema.type == Type::List)
    for (std::size_t i = 0; i < value.size(); ++i)
      for_each_value(value[i], schema.element(), std::format("{}[{}]", path, i), visit);
  if (schema.type == Type::Object)
    for (const Field& member : schema.members)
      if (const auto given = value.find(member.name); given != value.end())
        for_each_value(*given, member, field_in(path, member.name), visit);
}

std::vector<UnmetDemand> unmet_demands(const Json& value, const Field& schema, const std::string& path) {
  std::vector<UnmetDemand> unmet;
  for_each_value(value, schema, path, [&](const Field& field, const Json& given, const std::string& at) {
    if (const Complaint complaint = field.demand ? field.demand(field, given) : std::nullopt)
      unmet.push_back({at, *complaint, &field, given});
  });
  return unmet;
}

std::vector<ForbiddenChange> forbidden_changes(const Json& accepted, const Json& proposed, const Field& schema,
                                               const std::string& path) {
  std::vector<ForbiddenChange> changes;
  compare(accepted, proposed, schema, path, changes);
  return changes;
}

}  // namespace stackvend
