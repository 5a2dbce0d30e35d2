#include "render/kinds/alerting/oncall.hpp"

#include "render/base/text.hpp"
#include "render/provider/types.hpp"

namespace stackvend::alerting {
namespace {

constexpr const char* kRetiringKey = "retiring";
constexpr const char* kReceiverKey = "receiver";
constexpr const char* kReceiverIdKey = "receiver id";
constexpr const char* kReceiverTypeKey = "receiver type";

std::string weekday_of(const std::string& start) {
  constexpr std::array kDays = {"SU", "MO", "TU", "WE", "TH", "FR", "SA"};
  return kDays.at(std::chrono::weekday(floor<std::chrono::days>(parse_time(start + "Z").value())).c_encoding());
}

Intake other_than(Intake type) { return type == Intake::Email ? Intake::Alerting : Intake::Email; }

// The provider cannot change an integration's type, so each type has its own.
struct IntakeSet {
  Intake type;
  Child channel, integration, route;
};

class OnCallRenderer {
 public:
  OnCallRenderer(const OnCall& request, Rendering& out)
      : request_(request), out_(out), open_(out.require_references()), receiver_(Receiver::in(out.remembered())) {}

  void render() {
    render_rotation();
    const std::array sets = {set_of(Intake::Email), set_of(Intake::Alerting)};
    const auto set = [&](Intake type) { return sets.at(static_cast<std::size_t>(type)); };
    std::optional<Intake> retiring = named<Intake>(out_.recall(kRetiringKey).value_or(""), kIntakes);
    if (retiring && is_gone(set(*retiring))) retiring.reset();
    // A set that has begun to go must be gone before it is built again.
    const IntakeSet built = set(retiring == request_.intake ? other_than(request_.intake) : request_.intake);
    const IntakeSet spare = set(other_than(built.type));

    std::optional<std::string> awaited = render_set(built);
    if (!awaited) receiver_ = {built.type, built.integration.external_name.value(), target_of(built)};
    if (receiver_) receiver_->store(out_.memory());

    const Gate may_retire = open_ && Gate::holding("", retiring || !awaited, {awaited.value_or("")});
    const std::optional<Blocker> leaving = out_.retire({{spare.route}, {spare.integration, spare.channel}}, may_retire);
    if (leaving && (retiring || may_retire.open()))
      out_.remember(kRetiringKey, std::string(word_of(spare.type, kIntakes)));
    if (leaving && built.type != request_.intake) awaited = leaving->text;
    if (leaving)
      out_.show("switching") = {{"from", word_of(other_than(request_.intake), kIntakes)},
                                {"to", word_of(request_.intake, kIntakes)},
                                {"awaits", leaving->text}};
    if (awaited) out_.not_ready({false, "ReceiverUnproven", "Waiting for " + *awaited + "."});
  }

 private:
  // A User has it only in its external name.
  std::optional<std::string> id_of(const Child& child) {
    const Lookup seen = out_.look(child);
    const std::optional<std::string> name = seen.fact(Fact::ExternalName);
    return out_.known("id of " + child.logical_name, name ? name : seen.fact(Fact::Id));
  }

  Child own(const std::string& logical_name, const ResourceType& type, const std::string& name = "") {
    Child child{logical_name, &type, out_.name() + "-" + (name.empty() ? logical_name : name)};
    child.external_name = id_of(child);
    return child;
  }

  IntakeSet set_of(Intake type) {
    const std::string suffix = type == Intake::Email ? "" : "-grafana-alerting";
    return {
        type,
        {"slack-channel" + suffix, &types::kSlackChannel, out_.name() + "-slack-channel" + suffix},
        own("integration" + suffix, types::kIntegration, type == Intake::Email ? "inbound-email" : "grafana-alerting"),
        own("catch-all-route" + suffix, types::kRoute)};
  }

  bool is_gone(const IntakeSet& set) const {
    return out_.gone(set.route) && out_.gone(set.integration) && out_.gone(set.channel);
  }

  static Gate created(const char* gate, const Child& child) {
    return Gate::on_id(gate, child, child.external_name.has_value());
  }

  void want(const Child& child, const Gate& gate, const std::function<Json()>& fields) {
    const Management management = traits_of(*child.type).is_lookup ? Management::All
                                  : child.type == &types::kRoute   ? Management::Share
                                                                   : Management::Keep;
    out_.want(child, gate, [&] { return managed(out_.stack(), fields(), management); });
    if (!stale_ && !out_.current(child)) stale_ = name_of(child) + " to be Synced as rendered";
  }

  void render_rotation() {
    Gate found = open_;
    Json turns = Json::array();
    for (const std::string& username : request_.rotation()) {
      const Child user{"responder-" + short_hash(username), &types::kResponder,
                       out_.name() + "-oncall-user-" + short_hash(username)};
      want(user, open_, [&] { return Json{{"username", username}}; });
      out_.explain_failure(user, "OnCall may have no user " + in_quotes(username) + ".");
      const std::optional<std::string> id = id_of(user);
      found = found && Gate::on_id("responders found", user, id.has_value());
      turns.push_back(one(id.value_or("")));  // all in one list would be paged together
    }
    const Child shift = own("rotating-shift", types::kShift), schedule = own("schedule", types::kOnCallSchedule);
    want(shift, found, [&] {
      return Json{{"name", out_.name() + " rotating responders"},
                  {"type", "rolling_users"},
                  {"start", request_.shift_start},
                  {"duration", 604800},
                  {"frequency", "weekly"},
                  {"interval", 1},
                  {"rollingUsers", turns},
                  {"weekStart", weekday_of(request_.shift_start)}};
    });
    want(schedule, open_ && created("shift created", shift), [&] {
      return Json{{"name", out_.name() + " schedule"},
                  {"type", "calendar"},
                  {"timeZone", "UTC"},
                  {"shifts", one(*shift.external_name)}};
    });
    const Gate scheduled = open_ && created("schedule created", schedule);
    chain_ = own("escalation-chain", types::kEscalationChain);
    want(chain_, scheduled, [&] { return Json{{"name", out_.name() + " responders"}}; });
    want(own("schedule-escalation", types::kEscalation), scheduled && created("chain created", chain_), [&] {
      return Json{{"escalationChainId", *chain_.external_name},
                  {"notifyOnCallFromSchedule", *schedule.external_name},
                  {"position", 0},
                  {"type", "notify_on_call_from_schedule"}};
    });
  }

  std::optional<std::string> find_channel(const Child& lookup) {
    if (!request_.channel_name) return request_.channel_id;
    want(lookup, open_, [&] { return Json{{"name", *request_.channel_name}}; });
    // A renamed lookup shows its old ID for a time.
    const std::string id = out_.look(lookup).fact(types::kSlackChannel.slack_id).value_or("");
    const bool is_sound = out_.current(lookup) && matches(id, kSlackIdPattern);
    return out_.known("id of channel " + *request_.channel_name, is_sound ? std::optional(id) : std::nullopt);
  }

  // Returns what its proof waits for.
  std::optional<std::string> render_set(const IntakeSet& set) {
    const std::optional<std::string> channel = find_channel(set.channel);
    const Gate chained = open_ && created("chain created", chain_);
    want(set.integration, chained, [&] {
      return Json{{"name", out_.name() + (set.type == Intake::Email ? " inbound email" : " grafana alerting")},
                  {"type", word_of(set.type, kIntakes)},
                  {"defaultRoute", one({{"escalationChainId", *chain_.external_name}})}};
    });
    const Gate routable = chained && Gate::on_id("", set.channel, channel || !request_.channel_name) &&
                          created("integration created", set.integration);
    want(set.route, routable, [&] {
      Json route = {{"integrationId", *set.integration.external_name},
                    {"escalationChainId", *chain_.external_name},
                    {"routingType", "regex"},
                    {"routingRegex", ".*"},
                    {"position", 0}};
      if (channel) route["slack"] = one({{"channelId", *channel}, {"enabled", true}});
      return route;
    });
    return stale_ || out_.surroundings().observed.assumed() ? stale_ : doubt(set, channel);
  }

  std::optional<std::string> doubt(const IntakeSet& set, const std::optional<std::string>& channel) {
    const Lookup integration = out_.look(set.integration), route = out_.look(set.route);
    if (integration.fact(types::kIntegration.type) != word_of(set.type, kIntakes))
      return name_of(set.integration) + " to report its type";
    if (route.fact(types::kRoute.integration_id) != set.integration.external_name ||
        route.fact(types::kRoute.chain_id) != chain_.external_name)
      return name_of(set.route) + " to report its integration and chain";
    Rows posts = rows_of(route, types::kRoute.slack).value_or(Rows());
    std::erase_if(posts, [](const auto& row) { return row[1] != "true"; });
    if (posts != (channel ? Rows{{*channel, "true"}} : Rows())) {
      out_.findings().warn(
          "SlackNotConfirmed", "spec.route", "OnCall reports another Slack channel than this request asks for",
          "It drops a channel that it does not know, without an error. Check that its Slack app is in the channel.");
      return name_of(set.route) + " to confirm its Slack channel";
    }
    if (set.type == Intake::Alerting)
      return integration.fact(types::kIntegration.has_link)
                 ? std::nullopt
                 : std::optional(name_of(set.integration) + " to report an https link");
    if (matches(target_of(set), R"(^[^\s<>@,;"]+@[A-Za-z0-9.-]+$)")) return std::nullopt;
    return name_of(set.integration) + " to report a bare mail address, which needs provider-grafana v2.14.0 or later";
  }

  std::string target_of(const IntakeSet& set) const {
    if (set.type == Intake::Alerting) return set.integration.name;
    if (!out_.surroundings().observed.assumed())
      return out_.look(set.integration).fact(types::kIntegration.inbound_email).value_or("");
    return receiver_ && receiver_->type == Intake::Email ? receiver_->target : "pager@oncall.invalid";
  }

  const OnCall& request_;
  Rendering& out_;
  Gate open_;
  std::optional<Receiver> receiver_;
  Child chain_;
  std::optional<std::string> stale_;  // about the first child that is not live as rendered
};

}  // namespace

std::optional<Receiver> Receiver::in(const Memory& memory) {
  const std::optional<Intake> type = named<Intake>(memory.find(kReceiverTypeKey).value_or(""), kIntakes);
  if (!type) return std::nullopt;
  return Receiver{*type, memory.find(kReceiverIdKey).value_or(""), memory.find(kReceiverKey).value_or("")};
}

void Receiver::store(Memory& memory) const {
  memory.entries.insert({{kReceiverTypeKey, std::string(word_of(type, kIntakes))},
                         {kReceiverIdKey, integration_id},
                         {kReceiverKey, target}});
}

std::vector<std::string> OnCall::rotation() const {
  std::vector<std::string> names;
  names.reserve(responders.size());
  for (const Responder& each : responders) names.push_back(each.username);
  std::ranges::sort(names, {}, fnv1a_32);
  return names;
}

void OnCall::render(Rendering& out) const { OnCallRenderer(*this, out).render(); }

}  // namespace stackvend::alerting
