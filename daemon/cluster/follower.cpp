#include "daemon/cluster/follower.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <stdexcept>

#include "daemon/support/clock.hpp"
#include "render/base/json.hpp"
#include "render/base/url.hpp"

namespace stackvend::cluster {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int page_size = 500;
constexpr int list_attempts = 3;
// The server ends each watch after this long. That is the heartbeat: a connection that died without a word is
// noticed after `watch_silence`, whether or not the server sends bookmarks.
constexpr auto watch_length = 30s;
constexpr auto watch_silence = watch_length + 10s;
constexpr std::size_t line_limit = 16U << 20U;

// The objects of a type can no longer be vouched for.
struct Lost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Uninstalled : std::exception {};

void pause(Clock::duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
}

class Backoff {
 public:
  void wait(const std::stop_token& stop) {
    if (Clock::now() - last_ > 1min) delay_ = shortest;
    pause(with_jitter(delay_), stop);
    delay_ = std::min<Clock::duration>(delay_ * 2, 15s);
    last_ = Clock::now();
  }

 private:
  static constexpr Clock::duration shortest = 250ms;
  Clock::duration delay_ = shortest;
  Clock::time_point last_;
};

std::string read_cluster_uid(ApiClient& client, const std::stop_token& stop) {
  std::string body;
  const Reply reply = client.fetch("/api/v1/namespaces/kube-system", body, stop);
  if (reply.status == 404) throw Lost("HTTP 404 for the namespace kube-system; is this an API server?");
  if (!reply.problem.empty()) throw Lost(reply.problem);
  const auto parsed = parse_object(body);
  if (!parsed || parsed->key.kind != "Namespace" || parsed->object.uid.empty())
    throw Lost("the answer for kube-system is not a Namespace; is this an API server?");
  return parsed->object.uid;
}

std::optional<std::uint64_t> as_number(const std::string& version) {
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(version.data(), version.data() + version.size(), number);
  return parsed.ec == std::errc{} && parsed.ptr == version.data() + version.size() ? std::optional(number)
                                                                                   : std::nullopt;
}

// One list, and the watches that follow from it.
class Follower {
 public:
  Follower(const ResourceType& type, ApiClient& client, View& view, std::stop_token stop)
      : type_(type), client_(client), view_(view), stop_(std::move(stop)) {}

  // Ends by throwing Lost, unless it is stopped.
  void run() {
    cluster_uid_ = read_cluster_uid(client_, stop_);
    view_.identified(cluster_uid_);
    for (int attempt = 1; !list(); ++attempt)
      if (attempt == list_attempts) throw Lost("HTTP 410: the list keeps expiring before its last page");
    view_.publish(type_, cluster_uid_, objects_);
    while (!stop_.stop_requested()) {
      const Clock::time_point started = Clock::now();
      if (!watch()) confirm_version();
      view_.heard_from(type_);
      pause(started + 1s - Clock::now(), stop_);
    }
  }

 private:
  std::string path(std::string_view query) const {
    return std::format("/apis/{}/{}?{}", type_.api_version(), type_.plural, query);
  }

  bool is_ours(const ParsedObject& item) const { return item.key.kind == type_.kind && item.key.group == type_.group; }

  // Null unless the answer is a whole document of that kind.
  Json discover(const std::string& target, const char* kind) {
    std::string body;
    if (!client_.fetch(target, body, stop_).problem.empty()) return nullptr;
    Json answer = Json::parse(body, nullptr, false);
    return answer.is_object() && answer.value("kind", "") == kind ? answer : nullptr;
  }

  // A 404 alone does not show it: a proxy can send one, and another version of the kind may hold objects.
  bool is_served_in_no_version() {
    const Json groups = discover("/apis", "APIGroupList");
    if (groups.is_null()) return false;
    for (const Json& group : groups.at("groups")) {
      if (group.at("name") != type_.group) continue;
      for (const Json& version : group.at("versions")) {
        const Json served = discover("/apis/" + version.at("groupVersion").get<std::string>(), "APIResourceList");
        if (served.is_null()) return false;
        for (const Json& resource : served.at("resources"))
          if (resource.at("name") == type_.plural) return false;
      }
    }
    return true;
  }

  // Empty when the server no longer has the version that the page belongs to.
  std::optional<ListPage> read_page(const std::string& query) {
    std::string body;
    const Reply reply = client_.fetch(path(query), body, stop_);
    if (reply.status == 410) return std::nullopt;
    if (reply.status == 404 && is_served_in_no_version()) throw Uninstalled();
    if (!reply.problem.empty()) throw Lost(reply.problem);
    auto page = parse_list(body);
    if (!page || page->kind != type_.kind + "List" || page->resource_version.empty() ||
        !std::ranges::all_of(page->items, [&](const ParsedObject& item) { return is_ours(item); }))
      throw Lost("the answer is not a whole list of this kind");
    return page;
  }

  // False when the list expired part-way. No resourceVersion is asked for: with "0" the limit is ignored and the
  // answer may be old.
  bool list() {
    objects_ = {};
    std::set<std::string> tokens;
    std::string next;
    do {
      auto page =
          read_page(std::format("limit={}{}", page_size, next.empty() ? "" : "&continue=" + percent_encode(next)));
      if (!page) return false;
      if (!next.empty() && page->resource_version != version_)
        throw Lost("the pages of the list do not belong together");
      for (const ParsedObject& item : page->items) objects_.put(item);
      version_ = page->resource_version;
      next = page->continue_token;
      if (!tokens.insert(next).second) throw Lost("the pages of the list go round in a circle");
    } while (!next.empty());
    return true;
  }

  // Whether any event came before the server ended the stream.
  bool watch() {
    const std::string target =
        path(std::format("watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                         watch_length.count(), percent_encode(version_)));
    heard_ = false;
    const auto receive = [&](std::string_view piece) { return take(piece); };
    const Reply reply = client_.stream(target, watch_silence, receive, stop_);
    if (!stream_problem_.empty()) throw Lost(stream_problem_);
    if (!reply.problem.empty()) throw Lost(reply.problem);
    if (!partial_line_.empty()) throw Lost("the watch ended in the middle of an event");
    return heard_;
  }

  // Pieces are not lines. False, with `stream_problem_` set, to hang up.
  bool take(std::string_view piece) {
    bool changed = false;
    for (auto end = piece.find('\n'); end != std::string_view::npos && stream_problem_.empty();
         end = piece.find('\n')) {
      partial_line_ += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      if (!partial_line_.empty()) changed |= apply(parse_watch_event(partial_line_));
      partial_line_.clear();
    }
    partial_line_ += piece;
    if (partial_line_.size() > line_limit) stream_problem_ = "a watch event is larger than 16 MiB";
    if (!stream_problem_.empty()) return false;
    if (changed)
      view_.publish(type_, cluster_uid_, objects_);
    else
      view_.heard_from(type_);
    return true;
  }

  // Whether a kept field changed.
  bool apply(const std::optional<WatchEvent>& event) {
    using Type = WatchEvent::Type;
    if (event && event->type == Type::Error) {
      stream_problem_ = std::format("the watch ended with error {}; listing again", event->code);
      return false;
    }
    if (!event || (event->type != Type::Bookmark && !is_ours(event->item))) {
      stream_problem_ = "the watch sent something that is not an event of this kind";
      return false;
    }
    heard_ = true;
    version_ = event->resource_version;
    if (event->type == Type::Bookmark) return false;
    return event->type == Type::Deleted ? objects_.erase(event->item.key) : objects_.put(event->item);
  }

  // An idle kind is silent. So is a watch from a version in the future, as after etcd is restored, and one whose
  // CRD was deleted. One short page tells them apart.
  void confirm_version() {
    const auto page = read_page("limit=1");
    const auto theirs = page ? as_number(page->resource_version) : std::nullopt;
    const auto ours = as_number(version_);
    if (!theirs || !ours || *theirs < *ours) throw Lost("the watch is ahead of the API server; listing again");
  }

  const ResourceType& type_;
  ApiClient& client_;
  View& view_;
  std::stop_token stop_;

  std::string cluster_uid_;
  ObjectTable objects_;
  std::string version_;
  std::string partial_line_;
  std::string stream_problem_;
  bool heard_ = false;
};

// Runs `attempt` until it returns or `stop` is requested, and tells `failed` why each run did not.
void persist(const std::function<void()>& attempt, const std::function<void(const std::string&)>& failed,
             const std::stop_token& stop) {
  for (Backoff backoff; !stop.stop_requested(); backoff.wait(stop)) {
    try {
      attempt();
      return;
    } catch (const Lost& lost) {
      if (!stop.stop_requested()) failed(lost.what());
    } catch (const std::exception&) {
      // A library's own text could quote what the server sent.
      failed("the answer could not be read");
    }
  }
}

}  // namespace

void identify_cluster(ApiClient& client, View& view, const std::stop_token& stop) {
  persist([&] { view.identified(read_cluster_uid(client, stop)); },
          [&](const std::string& problem) { view.unidentified(problem); }, stop);
}

void follow_type(const ResourceType& type, ApiClient& client, View& view, const std::stop_token& stop) {
  for (Backoff backoff; !stop.stop_requested(); backoff.wait(stop)) {
    const auto attempt = [&] {
      try {
        Follower(type, client, view, stop).run();
      } catch (const Uninstalled&) {
        view.lack(type);
      }
    };
    persist(attempt, [&](const std::string& problem) { view.lose(type, problem); }, stop);
  }
}

}  // namespace stackvend::cluster
