#include "render/base/text.hpp"
#include "render/kinds/registry.hpp"
#include "render/kit/stack.hpp"
#include "render/roster/roster.hpp"

namespace stackvend::roster {
namespace {

// A record's file is named NAMESPACE.KIND.NAME.json.
bool is_of(const std::string& record_path, std::string_view kind) {
  const std::vector<std::string> parts = split(record_path.substr(record_path.rfind('/') + 1), '.');
  return parts.size() > 1 && parts[1] == lower_case(kind);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

bool is_of_stack(const std::string& record_path) { return is_of(record_path, kStackKind); }

bool is_of_access_claim(const std::string& record_path) {
  return std::ranges::any_of(kinds(), [&](const Kind& kind) { return kind.access && is_of(record_path, kind.name); });
}

Stack stack_of(const Record& record) {
  const auto spec = find_kind(kStackKind)->spec.decode<StackSpec>(record.spec);
  return {.id = record.id,
          .organization = spec.organization,
          .region = spec.region,
          .usage = spec.usage,
          .profile = spec.profile,
          .labels = record.memory.labels(),
          .url = record.recall(kStackUrlKey).value_or(""),
          .expires_at = spec.expiry ? std::optional(spec.expiry->deadline()) : std::nullopt,
          .stage = record.decommission.stage,
          .ladder = record.parent ? record.parent->name : "",
          .file = record.path};
}

bool has_label(const Stack& stack, const std::string& wanted) {
  return std::ranges::any_of(stack.labels,
                             [&](const auto& label) { return label.first + "=" + label.second == wanted; });
}

Json as_json(const Stack& stack) {
  return {{"namespace", stack.id.namespace_},
          {"slug", stack.id.name},
          {"organization", stack.organization},
          {"region", stack.region},
          {"usage", stack.usage},
          {"profile", stack.profile},
          {"labels", stack.labels},
          {"url", text_or_null(stack.url)},
          {"expiresAt", stack.expires_at ? Json(format_time(*stack.expires_at)) : Json()},
          {"stage", to_string(stack.stage)},
          {"ladder", text_or_null(stack.ladder)},
          {"file", stack.file}};
}

}  // namespace stackvend::roster
