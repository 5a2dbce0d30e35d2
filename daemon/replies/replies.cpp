#include "daemon/replies/replies.hpp"

#include "daemon/replies/news.hpp"
#include "daemon/replies/pushes.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"
#include "render/base/text.hpp"

namespace stackvend::replies {
namespace {

using store::Channel;

constexpr const char* kSelfBookmark = "forge user";
// By then the commit or the pull request is gone or locked, if the host takes other messages.
constexpr std::chrono::days kLongestRefused{1};

std::string name_of(Channel channel) { return std::string(word_of(channel, store::kChannels)); }

}  // namespace

Replies::Replies(SyncSettings settings, store::Store& store, const ClusterSource* cluster,
                 std::optional<Time> fixed_now)
    : settings_(std::move(settings)), store_(store), fixed_now_(fixed_now) {
  if (const auto& forge = settings_.replies.forge)
    reviewer_.emplace(settings_, store_, forge_.emplace(*forge), cluster);
  try {
    const store::Summary summary = store_.read(store::Reader::Daemon).summary();
    for (const Channel channel : {Channel::Forge, Channel::Notifications})
      if (has(channel) != summary.channels.contains(name_of(channel)))
        store_.save_health(channel, {has(channel) ? store::HealthState::Unknown : store::HealthState::NotConfigured},
                           wall_clock());
    if (has(Channel::Notifications)) begin_news(store_, now());
  } catch (const store::Failure& failure) {
    log::error("cannot prepare the replies", {{"error", failure.what()}});
  }
}

Time Replies::now() const { return fixed_now_.value_or(wall_clock()); }

bool Replies::has(Channel channel) const {
  return channel == Channel::Forge ? forge_.has_value() : static_cast<bool>(settings_.replies.notify_url);
}

bool Replies::attempt(Channel channel, const std::string& job, const std::function<void()>& work,
                      const std::stop_token& stop) {
  if (!has(channel)) return true;
  std::string problem;
  try {
    work();
  } catch (const std::exception& failure) {
    problem = "cannot " + job + ": " + failure.what();
  }
  if (stop.stop_requested()) return true;
  const std::lock_guard lock(mutex_);
  if (std::exchange(problems_[channel][job], problem) != problem && !problem.empty())
    log::warning("a reply has to wait", {{"channel", name_of(channel)}, {"error", problem}});
  store::Health health{store::HealthState::Ok, "", wall_clock()};
  for (const auto& [other, text] : problems_[channel])
    if (!text.empty()) health = {store::HealthState::Failing, text};
  try {
    const store::Health stored = store_.read(store::Reader::Daemon).summary().channels[name_of(channel)].health;
    if (stored.state != health.state || stored.message != health.message)
      store_.save_health(channel, health, wall_clock());
  } catch (const store::Failure& failure) {
    log::error("cannot record the health of a channel", {{"error", failure.what()}});
  }
  return problem.empty();
}

bool Replies::collect(const std::function<void(Channel)>& queued) {
  const bool pushes = attempt(Channel::Forge, "judge the latest push", [&] {
    if (follow_pushes(store_, settings_, pushes_cache_)) queued(Channel::Forge);
  });
  const bool news = attempt(Channel::Notifications, "collect notifications", [&] {
    if (collect_news(store_, settings_, now())) queued(Channel::Notifications);
  });
  return pushes && news;
}

bool Replies::review(const std::function<void()>& queued, const std::stop_token& stop) {
  return attempt(Channel::Forge, "review pull requests", [&] { reviewer_.value().review(now(), queued, stop); }, stop);
}

// A message that is refused for its own sake keeps no other waiting.
void Replies::send_to_forge(const std::stop_token& stop) {
  std::string self = store_.read(store::Reader::Daemon).bookmark(kSelfBookmark).value_or("");
  std::optional<Refusal> refused;
  std::vector<std::int64_t> hopeless;
  bool takes_others = false;
  std::int64_t after = 0;
  while (const auto message = store_.read(store::Reader::Daemon).next_message(Channel::Forge, after)) {
    after = message->sequence;
    try {
      const std::string known = self;
      forge_.value().send(*message, self, stop);
      if (self != known) store_.save_bookmark(kSelfBookmark, self, {}, wall_clock());
      store_.forget_message(message->sequence);
      takes_others = true;
    } catch (const Refusal& refusal) {
      if (refusal.status / 100 != 4 || refusal.status == 401) throw;
      refused.emplace(refusal.status, message->subject + ": " + refusal.what());
      if (wall_clock() - message->queued_at > kLongestRefused) hopeless.push_back(message->sequence);
    }
  }
  if (takes_others)
    for (const std::int64_t sequence : hopeless) store_.forget_message(sequence);
  if (refused) throw Refusal(*refused);
}

bool Replies::send(Channel channel, const std::stop_token& stop) {
  if (channel == Channel::Forge) return attempt(channel, "write to the Git host", [&] { send_to_forge(stop); }, stop);
  return attempt(
      channel, "send a notification",
      [&] {
        while (const auto message = store_.read(store::Reader::Daemon).next_message(channel)) {
          send_news(*message, settings_.replies, notified_, stop);
          store_.forget_message(message->sequence);
        }
      },
      stop);
}

void Replies::do_all(const std::stop_token& stop) {
  collect([](Channel /*channel*/) {});
  send(Channel::Notifications, stop);
  review([] {}, stop);
  send(Channel::Forge, stop);
}

}  // namespace stackvend::replies
