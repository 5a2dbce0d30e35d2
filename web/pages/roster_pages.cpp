#include "render/base/text.hpp"
#include "web/http/roster.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kRosterRows = 100;

Json stack_row(const Scene& scene, const roster::Stack& stack) {
  Json labels = Json::array();
  for (const auto& [key, value] : stack.labels)
    labels.push_back({{"text", key + "=" + value},
                      {"link", link_with(scene.request, {{"label", key + "=" + value}, {"page", ""}})}});
  return {{"request", request_view({stack.id.kind, stack.id.namespace_, stack.id.name})},
          {"organization", stack.organization},
          {"region", stack.region},
          {"usage", stack.usage},
          {"labels", labels},
          {"url", stack.url},
          {"expires", scene.time_view(stack.expires_at)}};
}

Json entitlement_row(const Scene& scene, const roster::Entitlement& each) {
  Json row = as_json(each);
  row.update({{"team", each.type == Grant::Holder::Team ? "" : each.team},
              {"permissions", join_some(each.permissions, 6)},
              {"source", scene.source_commit_view(each.origin.commit)},
              {"since", scene.time_view(each.origin.since)}});
  return row;
}

}  // namespace

Response inventory(const Call& call) {
  const Scene scene(call);
  const std::optional<std::string> label = chosen(call.request, "label");
  const std::vector<roster::Stack> stacks = published_stacks(call.options, scene.snapshot, label);
  const NumberedPage page(call.request, "page", kRosterRows, std::ssize(stacks));
  return scene.page("inventory.html",
                    {{"title", "Inventory"},
                     {"tab", "inventory"},
                     {"label", label.value_or("")},
                     {"rows", view_each(page.of(stacks), [&](const auto& each) { return stack_row(scene, each); })},
                     {"paging", page.view("stacks")}});
}

Response access(const Call& call) {
  const Scene scene(call);
  const roster::Question question{chosen(call.request, "user"), chosen(call.request, "stack")};
  const std::string when = chosen(call.request, "at").value_or("");
  const std::optional<Time> at = parse_time(when.find(':') == std::string::npos ? when + "T00:00:00Z" : when);
  // Today's answer must not pass for that of another day.
  const bool bad_time = !when.empty() && !at;
  const auto rows =
      bad_time ? std::vector<roster::Entitlement>() : published_access(call.options, scene.snapshot, question, at);
  const NumberedPage page(call.request, "page", kRosterRows, std::ssize(rows));
  return scene.page("access.html",
                    {{"title", "Access"},
                     {"tab", "access"},
                     {"user", question.user.value_or("")},
                     {"stack", question.stack.value_or("")},
                     {"when", when},
                     {"bad_time", bad_time},
                     {"rows", view_each(page.of(rows), [&](const auto& each) { return entitlement_row(scene, each); })},
                     {"paging", page.view("grants")}});
}

}  // namespace stackvend::web::pages
