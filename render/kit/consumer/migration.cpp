#include "render/kit/consumer/migration.hpp"
#include <algorithm>
#include <cstdint>
#include <format>
#include "render/base/text.hpp"

namespace stackvend::consumer {

std::string double_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const std::uint32_t point = next_code_point(text, at).value_or(U'\uFFFD');
    const std::string_view bytes = text.substr(start, at - start);
    if (point == '"' || point == '\\') quoted += '\\';
    if ((point >= ' ' && point <= '~') || matches(bytes, R"(^[\pL\pM\pN\pP\pS]$)"))
      quoted += bytes;
    else
      quoted += point > 0xFFFF ? std::format("\\U{:08x}", point) : std::format("\\u{:04x}", point);
  }
  return quoted + '"';
}

namespace {

Field values_field() {
  using namespace field;
  return object(
             "values", "The new value of everything that changes.",
             {nonempty("consumerName", "The consumer profile's consumer.name."),
              nonempty("outputSecretPath", "Its consumer.outputSecretPath."),
              nonempty("providerConfigName", "Its providerConfigName."),
              nonempty("stackId", "For a stack consumer, the ID of a stack that was created anew."),
              nonempty("policyId", "For a stack consumer, the ID of an access policy that was created anew."),
              nonempty("projectSlug", "The project profile's projectStack.slug."),
              nonempty("projectRegion", "Its projectStack.region."),
              nonempty("projectProviderConfigName", "Its projectStack.providerConfigName."),
              nonempty("centralSlug", "Its centralStack.slug."), nonempty("centralRegion", "Its centralStack.region."),
              nonempty("labelName", "Its projectLabel.name."), nonempty("labelValue", "Its projectLabel.value.")})
      .into(&Migration::values);
}

}  // namespace

const Section<std::vector<Migration>>& migration_section() {
  using namespace field;
  static const Section<std::vector<Migration>> section{
      {.shape = PolicySection::Shape::Concatenated,
       .field = list("acceptedMigrations", "Releases a held change to what a credential is for, or where it goes.",
                     object({choice("kind", "The request's kind.", {"GrafanaStackConsumer", "GrafanaProjectContent"})
                                 .required()
                                 .into(&Migration::kind),
                             nonempty("namespace", "The request's namespace.").required().into(&Migration::namespace_),
                             nonempty("name", "The request's name.").required().into(&Migration::name),
                             values_field().required()}))}};
  return section;
}

Consent::Consent(const Identity& request, const Policy& policy) : request_(request) {
  for (Migration& entry : policy.valid_value(migration_section()).value_or(std::vector<Migration>()))
    if (Identity{entry.kind, entry.namespace_, entry.name} == request) accepted_.push_back(std::move(entry.values));
}

std::vector<std::string> Consent::require(const Record* record, const Values& now, Findings& findings) const {
  // One that returns after its children were withdrawn is a new request.
  if (!record || record->decommission.withdrew) return {};
  Values changed;
  std::vector<std::string> keys, changes, members;
  for (const auto& [key, value] : now) {
    const std::optional<std::string> before = record->recall(key);
    if (!before || before == value) continue;
    changed[key] = value;
    keys.push_back(key);
    changes.push_back(key + " from " + in_quotes(*before) + " to " + in_quotes(value));
    members.push_back(key + ": " + double_quoted(value));
  }
  const auto covers = [&](const Values& entry) {
    return std::ranges::includes(entry, changed) && std::ranges::includes(now, entry);
  };
  if (changed.empty() || std::ranges::any_of(accepted_, covers)) return {};
  findings.error("MigrationNotAccepted", "spec.profile", "would change " + join(changes, ", and "),
                 std::format("If that is meant, the platform team adds this under acceptedMigrations: "
                             "- {{kind: {}, namespace: {}, name: {}, values: {{{}}}}}",
                             request_.kind, double_quoted(request_.namespace_), double_quoted(request_.name),
                             join(members, ", ")));
  return keys;
}

}  // namespace stackvend::consumer
