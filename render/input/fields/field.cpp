#include "render/input/fields/field.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

template <class Slot, class Value>
Field&& with(Field& field, Slot Field::* slot, Value&& value) {
  field.*slot = std::forward<Value>(value);
  return std::move(field);
}

Field make(Field::Type type, std::string name, std::string description, std::vector<Field> members = {}) {
  return {.type = type, .name = std::move(name), .description = std::move(description), .members = std::move(members)};
}

}  // namespace

const Field* Field::member(std::string_view key) const {
  const auto found = std::ranges::find(members, key, &Field::name);
  return found == members.end() ? nullptr : &*found;
}

Field&& Field::required() && { return with(*this, &Field::is_required, true); }
Field&& Field::otherwise(Json value) && {
  fallback.emplace(std::move(value));
  return std::move(*this);
}
Field&& Field::at_least(double bound) && { return with(*this, &Field::least, bound); }
Field&& Field::at_most(double bound) && { return with(*this, &Field::most, bound); }
Field&& Field::between(double low, double high) && { return std::move(*this).at_least(low).at_most(high); }
Field&& Field::matching(std::string expression, std::string in_words) && {
  pattern = std::move(expression);
  return with(*this, &Field::pattern_in_words, std::move(in_words));
}
Field&& Field::distinct() && { return with(*this, &Field::is_distinct, true); }
Field&& Field::unique_by(std::string key) && { return with(*this, &Field::unique_key, std::move(key)); }
Field&& Field::never_null() && { return with(*this, &Field::is_null_refused, true); }
Field&& Field::demanded_form(std::string expression, std::string in_words) && {
  return std::move(*this).demanded(
      [expression = std::move(expression), in_words = std::move(in_words)](const std::string& text) {
        return matches(text, expression) ? std::nullopt : Complaint("must be " + in_words);
      });
}

Field&& Field::sensitive() && { return with(*this, &Field::is_sensitive, true); }
Field&& Field::addressed() && { return with(*this, &Field::names_addresses, true); }
Field&& Field::naming_secret() && { return with(*this, &Field::names_secret, true); }
Field&& Field::immutable() && { return with(*this, &Field::change, Change::Never); }
Field&& Field::immutable_once_set() && { return with(*this, &Field::change, Change::NeverOnceSet); }
Field&& Field::refers_to(std::string_view kind) && { return with(*this, &Field::referred_kind, kind); }

Field&& Field::with_exactly_one_of(std::vector<std::string> names) && {
  return std::move(*this).checked([names = std::move(names)](const Json& value) -> Complaint {
    if (std::ranges::count_if(names, [&](const std::string& name) { return value.contains(name); }) == 1)
      return std::nullopt;
    return "must have exactly one of " + join(names, ", ");
  });
}

void Field::decode_members(const Json& json, const std::any& owner) const {
  for (const Field& member : members) {
    if (!member.is_required && !member.fallback && !json.contains(member.name)) continue;
    const Json& value = json.at(member.name);
    bool done = member.type != Type::Object;
    for (const Store& store : member.stores) done = store(member, value, owner) || done;
    if (!done) member.decode_members(value, owner);
  }
}

std::size_t Field::index_of_choice(const Json& json) const {
  const auto found = std::ranges::find(choices, json.get_ref<const std::string&>());
  if (found == choices.end()) throw std::invalid_argument(json.dump() + " is no choice of " + name);
  return found - choices.begin();
}

namespace field {

using std::string;
using enum Field::Type;

Field text(string name, string description) { return make(Text, std::move(name), std::move(description)); }
Field flag(string name, string description) { return make(Flag, std::move(name), std::move(description)); }
Field integer(string name, string description) { return make(Integer, std::move(name), std::move(description)); }
Field number(string name, string description) { return make(Number, std::move(name), std::move(description)); }
Field time(string name, string description) { return make(Time, std::move(name), std::move(description)); }
Field duration(string name, string description) { return make(Duration, std::move(name), std::move(description)); }
Field anything(string name, string description) { return make(Anything, std::move(name), std::move(description)); }
Field ignored(string name) { return make(Ignored, std::move(name), "Accepted and ignored."); }
Field forbidden(string name, string remedy) { return make(Forbidden, std::move(name), std::move(remedy)); }

Field choice(string name, string description, std::vector<string> choices) {
  Field field = text(std::move(name), std::move(description));
  field.choices = std::move(choices);
  return field;
}

Field object(string name, string description, std::vector<Field> members) {
  return make(Object, std::move(name), std::move(description), std::move(members));
}
Field object(std::vector<Field> members) { return object("", "", std::move(members)); }
Field list(string name, string description, Field element) {
  return make(List, std::move(name), std::move(description), {std::move(element)});
}
Field map(string name, string description, Field element) {
  return make(Map, std::move(name), std::move(description), {std::move(element)});
}

Field nonempty(string name, string description) { return text(std::move(name), std::move(description)).at_least(1); }

Field nonblank(string name, string description) {
  return text(std::move(name), std::move(description)).matching(R"(\S)", "more than white space");
}

Field slug(string name, string description) {
  return text(std::move(name), std::move(description))
      .between(3, 32)
      .matching("^[a-z0-9]+$", "lower-case letters and digits only");
}

Field region(string name, string description) {
  return text(std::move(name), std::move(description))
      .at_most(63)
      .matching("^(us|eu|au|us-azure|prod-[a-z0-9-]+-[0-9]+)$", "a region such as prod-eu-west-0 or us");
}

Field dns_label(string name, string description) {
  return text(std::move(name), std::move(description))
      .between(1, 63)
      .matching("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", "lower-case letters, digits and inner hyphens");
}

Field object_name(string name, string description) {
  return text(std::move(name), std::move(description))
      .between(1, 253)
      .matching(R"(^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$)",
                "lower-case letters, digits, and inner hyphens and dots");
}

Field short_name(string name, string description) {
  return text(std::move(name), std::move(description))
      .between(1, 32)
      .matching("^[a-z0-9-]+$", "lower-case letters, digits and hyphens");
}

Field profile_secret(string name, string description) {
  return object(std::move(name), std::move(description),
                {nonempty("name", "A Secret in the request's namespace.").required(),
                 nonempty("key", "The key in that Secret.").required()});
}

Field secret_ref(string name, string description) {
  Field field = profile_secret(std::move(name), std::move(description));
  field.members = {Field(field.members.front()).into(&SecretRef::name),
                   Field(field.members.back()).into(&SecretRef::key)};
  return field;
}

Field named_secret() {
  return text("name", "A Secret in the request's namespace, which the policy's requestSecrets allows.")
      .between(1, 253)
      .required()
      .naming_secret();
}

Field named_secret_key(string name, string description) {
  return object(std::move(name), std::move(description),
                {named_secret(), text("key", "The key in that Secret.").between(1, 253).required()});
}

}  // namespace field
}  // namespace stackvend
