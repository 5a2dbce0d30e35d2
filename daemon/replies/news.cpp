#include "daemon/replies/news.hpp"

#include <format>
#include <ranges>
#include <set>

#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"
#include "web/pages/views.hpp"

namespace stackvend::store {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NewsPosition, phases, stages, drift, outputs)

}  // namespace stackvend::store

namespace stackvend::replies {
namespace {

constexpr const char* kNewsBookmark = "news";
constexpr std::size_t kMostEvents = 1000;
// A token that is being handed over is news only if that takes too long.
constexpr std::chrono::hours kLateHandover{72};

struct Told {
  store::NewsPosition position;
  std::int64_t since = 0;
  std::set<std::string> standing;  // the holds, faults and deadlines that were told, and still stand
  std::int64_t messages = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Told, position, since, standing, messages)

class Gatherer {
 public:
  Gatherer(const store::Snapshot& snapshot, const Told& told, const ReplySettings& settings)
      : snapshot_(snapshot), told_(told), settings_(settings), since_(std::chrono::seconds(told.since)) {}

  void holds_and_faults(const store::Summary& summary) {
    for (const std::string& hold : summary.holds)
      if (begins(hold)) add("Held", "", hold);
    for (const std::string& text : summary.diagnostics)
      if (const Diagnostic found = diagnostic_in(Json::parse(text)); found.severity == Severity::Error &&
                                                                     found.code != kUnverifiedCommit &&
                                                                     begins(found.where.file + " " + found.code))
        add("Refused", found.code, to_string(found));
  }

  void phases() {
    for (const auto& [id, phase, reason, message, previous] : snapshot_.phase_changes(told_.position.phases)) {
      // The hold speaks for all of those.
      if (reason == kUnverifiedCommit) continue;
      if (phase == "Refused" || phase == "Degraded")
        add(phase, reason, message, id);
      else if (previous == "Degraded")
        add("Recovered", reason, message, id);
    }
  }

  void stages(std::int64_t newest) {
    const auto events = snapshot_.decommission_events({.since = since_, .limit = newest - told_.position.stages});
    for (const auto& [sequence, event] : std::views::reverse(events))
      if (const auto* change = std::get_if<store::StageChange>(&event.change);
          change && sequence > told_.position.stages)
        add("Decommission", change->stage, change->evidence, event.request);
  }

  void drift(std::int64_t newest) {
    const auto opened = snapshot_.drift({.limit = newest - told_.position.drift});
    for (const store::StoredDrift& each : std::views::reverse(opened))
      if (each.sequence > told_.position.drift)
        add("Drift", std::string(to_string(each.drift.kind)), each.drift.subject + ": " + each.drift.detail,
            each.drift.request);
  }

  void policy() {
    for (const store::OutputCommit& output : snapshot_.policy_carriers(told_.position.outputs))
      if (const auto count = std::ranges::count(output.changes, "Rendered", &store::OutputChange::type);
          count > 0 && output.committed_at >= since_)
        add("PolicyApplied", "",
            std::format("An edit of the policy changed what is published for {} of the requests.", count));
  }

  void deadlines(Time now) {
    for (const store::TokenExpiry& token : snapshot_.token_expiries(now + web::pages::kExpiryNotice)) {
      const std::string message =
          std::format("The token {} expires at {}.", token.token, format_time(token.expires_at));
      if ((!token.handover_step || token.expires_at < now + kLateHandover) && begins(token.request.name + message))
        add("TokenExpiring", "", message, token.request);
    }
    for (const store::SandboxDeadline& sandbox : snapshot_.sandbox_deadlines(now + web::pages::kExpiryNotice))
      if (const std::string message = "Its deadline is " + format_time(sandbox.expires_at) + ".";
          begins(sandbox.request.name + message))
        add("SandboxExpiring", "", message, sandbox.request);
  }

  Json events = Json::array();
  std::map<std::string, std::size_t> counts;
  std::set<std::string> standing;

 private:
  bool begins(const std::string& condition) {
    const std::string key = sha256_hex(condition).substr(0, 16);
    return standing.insert(key).second && !told_.standing.contains(key);
  }

  void add(const std::string& type, const std::string& reason, const std::string& message,
           const std::optional<store::RequestId>& id = std::nullopt) {
    ++counts[type];
    if (events.size() == kMostEvents) return;
    Json& event =
        events.emplace_back(Json{{"type", type}, {"reason", reason}, {"message", message}, {"request", nullptr}});
    if (id) event["request"] = {{"kind", id->kind}, {"namespace", id->namespace_}, {"name", id->name}};
    event["link"] = settings_.link(id ? web::pages::request_link(*id) : "");
  }

  const store::Snapshot& snapshot_;
  const Told& told_;
  const ReplySettings& settings_;
  Time since_;
};

}  // namespace

void begin_news(store::Store& store, Time now) {
  const store::Snapshot snapshot = store.read(store::Reader::Daemon);
  if (!snapshot.bookmark(kNewsBookmark))
    store.save_bookmark(kNewsBookmark, store::to_text(Told{snapshot.news_position(), now.time_since_epoch().count()}),
                        {}, now);
}

bool collect_news(store::Store& store, const SyncSettings& settings, Time now) {
  const store::Snapshot snapshot = store.read(store::Reader::Daemon);
  const store::Summary summary = snapshot.summary();
  const std::string stored = snapshot.bookmark(kNewsBookmark).value_or("{}");
  const Told told = Json::parse(stored);
  const store::NewsPosition reached = snapshot.news_position();
  Gatherer news(snapshot, told, settings.replies);
  news.holds_and_faults(summary);
  news.stages(std::max(reached.stages, told.position.stages));
  news.policy();
  news.phases();
  news.drift(std::max(reached.drift, told.position.drift));
  news.deadlines(now);

  std::vector<store::Message> messages;
  if (!news.events.empty()) {
    const Json data = {{"sourceCommit", summary.source_commit},
                       {"outputCommit", summary.output_commit},
                       {"counts", news.counts},
                       {"events", news.events}};
    const std::string id =
        sha256_hex(std::format("{} {} {}", told.since, told.messages, store::to_text(data))).substr(0, 32);
    messages.push_back({store::Channel::Notifications, id,
                        store::to_text({{"specversion", "1.0"},
                                        {"id", id},
                                        {"source", "stackvend/" + percent_encode(settings.output_branch)},
                                        {"type", "stackvend.pass.v1"},
                                        {"time", format_time(now)},
                                        {"datacontenttype", "application/json"},
                                        {"data", data}})});
  }
  const Told next{reached, told.since, std::move(news.standing), told.messages + std::ssize(messages)};
  if (const std::string text = store::to_text(next); text != stored)
    store.save_bookmark(kNewsBookmark, text, messages, now);
  return !messages.empty();
}

}  // namespace stackvend::replies
