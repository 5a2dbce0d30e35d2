#include "render/generate/documents.hpp"

#include "render/engine/admission/intake.hpp"
#include "render/engine/admission/rules.hpp"

namespace stackvend {
namespace {

using Type = Field::Type;
using Shape = PolicySection::Shape;

constexpr const char* kDialect = "http://json-schema.org/draft-07/schema#";

Json schema_of(const Field& field);

void set_pattern(Json& schema, const std::string& pattern, const std::string& in_words) {
  // In Python, unlike RE2 and ECMAScript, $ also matches before a final line break.
  schema["pattern"] = pattern.ends_with('$') && !pattern.ends_with("\\$") ? pattern + "(?!\\n)" : pattern;
  schema["patternErrorMessage"] = "Use " + in_words + ".";
}

void set_bounds(Json& schema, const Field& field, const char* least, const char* most) {
  const auto number = [](double bound) {
    const auto whole = static_cast<std::int64_t>(bound);
    return static_cast<double>(whole) == bound ? Json(whole) : Json(bound);
  };
  if (field.least) schema[least] = number(*field.least);
  if (field.most) schema[most] = number(*field.most);
}

Json text_schema(const Field& field) {
  Json schema{{"type", "string"}};
  if (!field.choices.empty()) schema["enum"] = field.choices;
  set_bounds(schema, field, "minLength", "maxLength");
  if (field.type == Type::Time) set_pattern(schema, kTimePattern, "a date and time such as 2030-01-10T00:00:00Z");
  if (field.type == Type::Duration) set_pattern(schema, kDurationPattern, "a duration such as 720h or 1h30m");
  if (!field.pattern.empty()) set_pattern(schema, field.pattern, field.pattern_in_words);
  return schema;
}

bool must_be_given(const Field& member) { return member.is_required && !member.fallback; }

// Null counts as omitted, so it is allowed wherever leaving the member out is.
Json as_member(Json schema, const Field& member) {
  if (member.is_null_refused) return schema;
  if (must_be_given(member)) {
    if (member.type == Type::Anything) schema["not"] = {{"type", "null"}};
  } else if (member.type == Type::Forbidden) {
    schema.erase("not");
    schema["type"] = "null";
  } else if (schema.contains("type")) {
    if (!schema["type"].is_array()) schema["type"] = Json::array({schema["type"]});
    schema["type"].push_back("null");
    if (schema.contains("enum")) schema["enum"].push_back(nullptr);
  }
  return schema;
}

Json object_schema(const Field& field) {
  Json schema{{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  for (const Field& member : field.members) {
    schema["properties"][member.name] = as_member(schema_of(member), member);
    if (must_be_given(member)) schema["required"].push_back(member.name);
  }
  return schema;
}

Json constraints_of(const Field& field) {
  Json schema = Json::object();
  switch (field.type) {
    case Type::Text:
    case Type::Time:
    case Type::Duration:
      return text_schema(field);
    case Type::Flag:
      return {{"type", "boolean"}};
    case Type::Integer:
    case Type::Number:
      schema["type"] = field.type == Type::Integer ? "integer" : "number";
      set_bounds(schema, field, "minimum", "maximum");
      break;
    case Type::Object:
      return object_schema(field);
    case Type::List:
      schema = {{"type", "array"}, {"items", schema_of(field.element())}};
      set_bounds(schema, field, "minItems", "maxItems");
      if (field.is_distinct) schema["uniqueItems"] = true;
      break;
    case Type::Map:
      return {{"type", "object"}, {"additionalProperties", schema_of(field.element())}};
    case Type::Forbidden:
      return {{"not", Json::object()}, {"doNotSuggest", true}, {"errorMessage", "Not supported. " + field.description}};
    case Type::Ignored:
      return {{"doNotSuggest", true}};
    case Type::Anything:
      break;
  }
  return schema;
}

Json schema_of(const Field& field) {
  Json schema = constraints_of(field);
  if (!field.description.empty()) schema["description"] = field.description;
  if (field.fallback) schema["default"] = *field.fallback;
  return schema;
}

// In the map form of a list, an entry's key stands in for its name.
Json keyed_entry_schema(const Field& list) {
  Field entry = list.element();
  for (Field& member : entry.members) {
    if (member.name != list.unique_key) continue;
    member.is_required = false;
    member.is_null_refused = true;
  }
  return schema_of(entry);
}

Json section_schema(const PolicySection& section) {
  Json schema = schema_of(section.field);
  if (section.shape == Shape::Map) schema["minProperties"] = 1;
  if (section.shape == Shape::ListOrMap) {
    schema["type"] = Json::array({"array", "object"});
    schema["additionalProperties"] = keyed_entry_schema(section.field);
  }
  return as_member(std::move(schema), section.field);
}

Json document_body(const DocumentType& type) {
  Json schema = schema_of(type.root);
  schema["title"] = type.kind;
  if (!type.is_policy) return schema;
  Json& spec = schema["properties"]["spec"];
  spec["additionalProperties"] = true;  // an unknown policy key is only a warning
  for (const PolicySection* section : policy_sections()) spec["properties"][section->key()] = section_schema(*section);
  return schema;
}

DocumentType policy_type(const std::string& api_group) {
  using namespace field;
  std::vector<Field> sections;
  for (const PolicySection* section : policy_sections()) sections.push_back(section->field);
  return {kPolicyKind,
          object("", "The platform's policy. Every document of this kind under platform/ is merged into one.",
                 {choice("apiVersion", "The API group and version.", {api_group + "/v1beta1"}).required(),
                  choice("kind", "Marks the document as policy. The two are read alike.",
                         {kPolicyKind, kAssistantPolicyKind})
                      .required(),
                  ignored("metadata"), object("spec", "Any of the policy's sections.", std::move(sections))}),
          true};
}

Json when_kind(const std::string& kind, const Json& schema) {
  Json condition{{"required", Json::array({"kind"})}};
  condition["properties"]["kind"]["const"] = kind;
  return {{"if", condition}, {"then", schema}};
}

}  // namespace

std::vector<DocumentType> document_types(const std::string& api_group) {
  std::vector<DocumentType> types;
  for (const Kind& kind : kinds()) types.push_back({kind.name, document_schema(kind, api_group)});
  types.push_back(policy_type(api_group));
  return types;
}

Json json_schema(const DocumentType& type) {
  Json schema = document_body(type);
  schema["$schema"] = kDialect;
  return schema;
}

Json json_schema(const std::vector<DocumentType>& types) {
  Json schema{{"$schema", kDialect},
              {"title", "stackvend requests and policy"},
              {"type", "object"},
              {"required", Json::array({"kind"})}};
  Json& known = schema["properties"]["kind"]["enum"];
  for (const DocumentType& type : types) {
    known.push_back(type.kind);
    schema["definitions"][type.kind] = document_body(type);
    schema["allOf"].push_back(when_kind(type.kind, {{"$ref", "#/definitions/" + type.kind}}));
  }
  known.push_back(kAssistantPolicyKind);
  schema["allOf"].push_back(when_kind(kAssistantPolicyKind, {{"$ref", std::string("#/definitions/") + kPolicyKind}}));
  Json list{{"required", Json::array({"items"})}};
  list["properties"]["items"] = {{"type", "array"}, {"items", {{"$ref", "#"}}}};
  known.push_back("List");
  schema["allOf"].push_back(when_kind("List", list));
  return schema;
}

}  // namespace stackvend
