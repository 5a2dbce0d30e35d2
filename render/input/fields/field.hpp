#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/base/json.hpp"
#include "render/base/time.hpp"

namespace stackvend {

// The one declaration of a field. Validation, decoding, immutability, references, the JSON Schema and the field
// reference all read it.
struct Field {
  enum class Type { Text, Flag, Integer, Number, Time, Duration, Object, List, Map, Anything, Ignored, Forbidden };
  enum class Change { Free, Never, NeverOnceSet };
  // Returns what is wrong with a value that passed the other rules, as "must ...".
  using Complaint = std::optional<std::string>;
  using Check = std::function<Complaint(const Field&, const Json&)>;
  // Writes a value into the struct that `owner` points to. True if that took care of an Object's members too.
  using Store = std::function<bool(const Field&, const Json&, const std::any& owner)>;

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
  bool names_addresses = false;  // the policy may limit the domains of the mail addresses in it
  bool names_secret = false;     // Grafana sends what is in it to an address of the author's choice
  Change change = Change::Free;
  Check check;
  Check demand;
  std::vector<Store> stores;
  std::string referred_kind;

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
  Field&& addressed() &&;
  Field&& naming_secret() &&;
  Field&& immutable() &&;
  Field&& immutable_once_set() &&;
  // For an Object that must have one of these members, and only one.
  Field&& with_exactly_one_of(std::vector<std::string> names) &&;
  // For a Text that names a request of this kind in the same namespace. The engine then decides that one first, gates
  // this one on it, and removes this one first.
  Field&& refers_to(std::string_view kind) &&;

  // `rule` takes the decoded value, in any type that `into` allows, and returns a Complaint.
  template <class Rule>
  Field&& checked(const Rule& rule) && {
    check = decoding_for(std::function(rule));
    return std::move(*this);
  }

  // As `checked`, for a rule of the provider or of Grafana. What an earlier release accepted against it gets only a
  // warning, since a refusal would hold all else that the request asks for.
  template <class Rule>
  Field&& demanded(const Rule& rule) && {
    demand = decoding_for(std::function(rule));
    return std::move(*this);
  }
  Field&& demanded_form(std::string expression, std::string in_words) &&;

  // Binds it to a member: a string, number, bool, Time, duration or Json; an enum whose values are in the order of the
  // choices; a struct, for an Object whose members are bound to that; or an optional or vector of these. The members
  // of an Object that is bound to no struct belong to the struct around it. An omitted field leaves its member alone.
  template <class Owner, class Value>
  Field&& into(Value Owner::* member) && {
    stores.emplace_back([member](const Field& field, const Json& json, const std::any& owner) {
      return field.decode_into(json, std::any_cast<Owner*>(owner)->*member);
    });
    return std::move(*this);
  }

  // Copies it, under its own name, into an object that goes to the provider as it is.
  template <class Owner>
  Field&& passed_on_in(Json Owner::* object) && {
    stores.emplace_back([object](const Field& field, const Json& json, const std::any& owner) {
      (std::any_cast<Owner*>(owner)->*object)[field.name] = json;
      return false;
    });
    return std::move(*this);
  }

  // Throws if the value was not validated against this field.
  template <class T>
  T decode(const Json& json) const {
    T value{};
    decode_into(json, value);
    return value;
  }

 private:
  template <class T>
  static Check decoding_for(const std::function<Complaint(T)>& rule) {
    return [rule](const Field& field, const Json& json) { return rule(field.decode<std::decay_t<T>>(json)); };
  }

  template <class T>
  bool decode_into(const Json& json, std::optional<T>& value) const {
    return decode_into(json, value.emplace());
  }
  template <class T>
  bool decode_into(const Json& json, std::vector<T>& values) const {
    for (const Json& item : json.get_ref<const Json::array_t&>()) element().decode_into(item, values.emplace_back());
    return false;
  }
  template <class Rep, class Period>
  bool decode_into(const Json& json, std::chrono::duration<Rep, Period>& span) const {
    using Span = std::chrono::duration<Rep, Period>;
    span =
        type == Type::Duration ? floor<Span>(parse_duration(json.get<std::string>()).value()) : Span(json.get<Rep>());
    return false;
  }
  template <class T>
  bool decode_into(const Json& json, T& value) const {
    if constexpr (std::is_same_v<T, Time>)
      value = parse_time(json.get<std::string>()).value();
    else if constexpr (std::is_enum_v<T>)
      value = static_cast<T>(index_of_choice(json));
    else if constexpr (std::is_aggregate_v<T>)
      decode_members(json, &value);
    else
      value = json.get<T>();
    return std::is_aggregate_v<T>;
  }
  void decode_members(const Json& json, const std::any& owner) const;
  std::size_t index_of_choice(const Json& json) const;
};

using Complaint = Field::Complaint;

struct SecretRef {
  std::string name;
  std::string key;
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

// These fields, each passed on in `object`, after `others`.
template <class Owner>
std::vector<Field> passing_on(Json Owner::* object, std::vector<Field> fields, std::vector<Field> others = {}) {
  for (Field& each : fields) others.push_back(std::move(each).passed_on_in(object));
  return others;
}

// Shapes that several kinds share.
Field nonempty(std::string name = "", std::string description = "");
Field nonblank(std::string name = "", std::string description = "");
Field slug(std::string name, std::string description);
Field region(std::string name, std::string description);
Field dns_label(std::string name, std::string description);
Field object_name(std::string name, std::string description);
// The name of a usage, profile or class.
Field short_name(std::string name, std::string description);
// It decodes to a SecretRef.
Field secret_ref(std::string name, std::string description);
// The same, decoding to nothing.
Field profile_secret(std::string name, std::string description);
// The member "name" of a request's reference to a Secret.
Field named_secret();
// The same with its "key". It decodes to nothing.
Field named_secret_key(std::string name, std::string description);

}  // namespace field
}  // namespace stackvend
