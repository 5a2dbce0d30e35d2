#include "web/pages/views.hpp"

#include <array>

#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kShownOnOverview = 3;
constexpr std::int64_t kAlertsPerPage = 100;
constexpr std::chrono::minutes kStuckAfter{15};

struct Item {
  std::optional<store::RequestId> request;
  std::string text;
  const char* when;  // the word before the time
  store::Time time;
};

struct Group {
  const char* title;
  const char* tone;
  std::string link;  // to all of it
  std::vector<Item> items;
  std::optional<std::int64_t> count;  // when `items` holds only the first few
};

const char* expiry_verb(store::Time time, store::Time now) { return time > now ? "expires" : "expired"; }

Group in_phase(const Scene& scene, const char* phase, const char* tone) {
  Group group{phase, tone, std::string("?phase=") + phase + "#requests", {}, 0};
  const auto counted = scene.summary.phases.find(phase);
  if (counted == scene.summary.phases.end()) return group;
  group.count = counted->second;
  for (const store::StoredRequest& request :
       scene.snapshot.requests({.phase = phase, .order = store::RequestOrder::Attention, .limit = kShownOnOverview}))
    group.items.push_back({request.row.id, request.row.message, "since", request.phase_since});
  return group;
}

Group gates(const Scene& scene) {
  Group group{"Stuck at a gate", "warn", "attention/gates"};
  for (store::ClosedGate& gate : scene.snapshot.closed_gates(scene.now - kStuckAfter))
    group.items.push_back({std::move(gate.request), gate.gate + ": " + gate.message, "since", gate.since});
  return group;
}

Group slow(const Scene& scene) {
  Group group{"Slow to become Ready", "warn", "attention/slow"};
  for (store::ClosedGate& each : scene.snapshot.slow_requests(scene.now - kStuckAfter))
    group.items.push_back({std::move(each.request), std::move(each.message), "since", each.since});
  return group;
}

Group tokens(const Scene& scene) {
  Group group{"Tokens near expiry", "warn", "attention/tokens"};
  for (store::TokenExpiry& token : scene.snapshot.token_expiries(scene.now + kExpiryNotice))
    group.items.push_back(
        {std::move(token.request), std::move(token.token), expiry_verb(token.expires_at, scene.now), token.expires_at});
  return group;
}

Group sandboxes(const Scene& scene) {
  Group group{"Sandboxes near expiry", "warn", "attention/sandboxes"};
  for (store::SandboxDeadline& sandbox : scene.snapshot.sandbox_deadlines(scene.now + kExpiryNotice))
    group.items.push_back({std::move(sandbox.request), "Extend it under spec.expiry, or decommission it.",
                           expiry_verb(sandbox.expires_at, scene.now), sandbox.expires_at});
  return group;
}

Group open_drift(const Scene& scene) {
  Group group{"Open drift", "warn", "drift", {}, 0};
  for (const auto& [kind, count] : scene.snapshot.open_drift_counts()) group.count = group.count.value_or(0) + count;
  for (const store::StoredDrift& stored : scene.snapshot.drift({.open = true, .limit = kShownOnOverview}))
    group.items.push_back(
        {stored.drift.request, stored.drift.subject + ": " + stored.drift.detail, "opened", stored.opened_at});
  return group;
}

Group open_decommissions(const Scene& scene) {
  Group group{"Decommissions", "busy", "decommissions"};
  for (store::OpenDecommission& held : scene.snapshot.held_removals())
    group.items.push_back({std::move(held.request), std::move(held.next), "since", held.since});
  for (store::OpenDecommission& open : scene.snapshot.open_decommissions())
    group.items.push_back({std::move(open.request), open.stage + ". " + open.next, "since", open.since});
  return group;
}

Json items_view(const Scene& scene, std::span<const Item> items) {
  return view_each(items, [&](const Item& item) {
    return Json{{"request", item.request ? request_view(*item.request) : Json()},
                {"text", item.text},
                {"since", std::string_view(item.when) == "since"},
                {"when", item.when},
                {"time", scene.time_view(item.time)}};
  });
}

}  // namespace

Json attention_view(const Scene& scene) {
  Json views = Json::array();
  for (const Group& group :
       std::array{in_phase(scene, "Refused", "bad"), in_phase(scene, "Degraded", "bad"), gates(scene), slow(scene),
                  tokens(scene), sandboxes(scene), open_drift(scene), open_decommissions(scene)}) {
    if (group.items.empty()) continue;
    const auto shown = std::span(group.items).first(std::min<std::size_t>(group.items.size(), kShownOnOverview));
    const std::int64_t count = group.count.value_or(std::ssize(group.items));
    views.push_back({{"title", group.title},
                     {"tone", group.tone},
                     {"link", group.link},
                     {"count", count},
                     {"more", count > std::ssize(shown)},
                     {"items", items_view(scene, shown)}});
  }
  return views;
}

Response attention(const Call& call) {
  static const std::map<std::string, Group (*)(const Scene&)> lists{
      {"gates", gates}, {"slow", slow}, {"tokens", tokens}, {"sandboxes", sandboxes}};
  const auto list = lists.find(call.arguments.at(0));
  if (list == lists.end()) return not_found(call, "There is no page at this address.");

  const Scene scene(call);
  const Group group = list->second(scene);
  const NumberedPage page(call.request, "page", kAlertsPerPage, std::ssize(group.items));
  return scene.page("attention.html", {{"title", group.title},
                                       {"tab", "overview"},
                                       {"items", items_view(scene, page.of(group.items))},
                                       {"paging", page.view("list")}});
}

}  // namespace stackvend::web::pages
