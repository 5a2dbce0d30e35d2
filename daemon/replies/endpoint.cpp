#include "daemon/replies/endpoint.hpp"

#include <condition_variable>
#include <format>

#include "daemon/support/clock.hpp"
#include "render/base/text.hpp"

namespace stackvend::replies {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLongestAnswer = 32U << 20U;

}  // namespace

// GitHub and GitLab say when a limit ends, each in its own header. GitHub asks for a minute where it does not say.
std::chrono::seconds Endpoint::pause_asked_for(int status, const std::string& said) const {
  if (client_.retry_after() > 0s && status >= 400) return client_.retry_after();
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"})
    if (const auto reset = positive_integer(client_.header((prefix + "reset").c_str()));
        reset && client_.header((prefix + "remaining").c_str()) == "0")
      return std::max(std::chrono::seconds(*reset) - wall_clock().time_since_epoch(), 1s);
  return status == 429 || (status == 403 && lower_case(said).find("rate limit") != std::string::npos) ? 60s : 0s;
}

Answer Endpoint::ask(net::Request request) try {
  const std::lock_guard turn(mutex_);
  if (Clock::now() < paused_until_) throw Refusal(0, pause_in_words_);
  if (request.post) {
    std::mutex own;
    std::unique_lock asleep(own);
    std::condition_variable_any().wait_until(asleep, request.stop, next_write_, [] { return false; });
  }
  request.waits_when_busy = false;
  request.deadline = 2 * request.silence;
  const int status = client_.start(request).status;
  Answer answer{
      Json::parse(client_.read_up_to(kLongestAnswer), nullptr, false),
      client_.header("link").find("rel=\"next\"") != std::string::npos || !client_.header("x-next-page").empty()};
  if (request.post) next_write_ = Clock::now() + between_writes_;
  const std::string said = answer.body.is_object() ? text_at(answer.body, "/message") : "";
  const std::chrono::seconds pause = std::min<std::chrono::seconds>(pause_asked_for(status, said), 2h);
  if (pause > 0s) {
    paused_until_ = Clock::now() + pause;
    pause_in_words_ =
        "it is busy or its rate limit is reached, and asks to be left alone until " + format_time(wall_clock() + pause);
  }
  if (status / 100 == 2) return answer;
  if (pause > 0s) throw Refusal(0, pause_in_words_);
  throw Refusal(status, std::format("HTTP {}{}", status, said.empty() ? "" : " " + in_quotes(said)));
} catch (const net::Failure& failure) {
  throw Refusal(0, failure.what());
}

}  // namespace stackvend::replies
