#include "daemon/git/github_app.hpp"

#include <jwt-cpp/traits/nlohmann-json/defaults.h>

#include <format>
#include <mutex>

#include "daemon/support/clock.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"
#include "gitsync/net/files.hpp"
#include "gitsync/net/http.hpp"
#include "render/base/json.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

using namespace std::chrono_literals;

// GitHub allows ten minutes. The margins are for a clock that is off in either direction.
std::string web_token(const GitHubApp& app, Time now) {
  const std::string key = net::rereading(app.key_file)();
  std::error_code unreadable;
  // jwt-cpp would sign with a key of any type.
  if (const auto loaded = jwt::helper::load_private_key_from_string(key, "", unreadable);
      unreadable || EVP_PKEY_is_a(loaded.get(), "RSA") != 1)
    throw git::Failure(app.key_file.string() +
                       " is not an RSA private key; use the .pem file from the GitHub App's settings");
  return jwt::create()
      .set_type("JWT")
      .set_issuer(app.id)
      .set_issued_at(now - 1min)
      .set_expires_at(now + 8min)
      .sign(jwt::algorithm::rs256("", key));
}

struct Issued {
  std::string token;
  Time renew_at;
  Time expires;
};

struct Answer {
  int status = 0;
  std::string body;
};

Answer post(const GitHubApp& app, Time now) {
  const std::string wish = Json{{"permissions", app.permissions}}.dump();
  net::Client client;
  const net::Head head =
      client.start({.url = std::format("{}/app/installations/{}/access_tokens", app.api_url, app.installation),
                    .post = {{"application/json", wish}},
                    .headers = {"Accept: application/vnd.github+json", "Authorization: Bearer " + web_token(app, now),
                                "X-GitHub-Api-Version: 2022-11-28"},
                    .deadline = net::usual_silence()});
  return {head.status, client.read_up_to(1U << 20U)};
}

Issued request_token(const GitHubApp& app, Time now) {
  const std::string failure = "cannot get a GitHub App token from " + app.api_url + ": ";
  Answer reply;
  try {
    reply = post(app, now);
  } catch (const std::runtime_error& cause) {
    throw git::Failure(failure + cause.what());
  }
  const Json body = Json::parse(reply.body, nullptr, false);
  if (reply.status != 201)
    throw git::Failure(std::format(
        "{}HTTP {} {}; check the app's ID, key and installation ID, its permissions, and this machine's clock", failure,
        reply.status, in_quotes(text_at(body, "/message"))));
  const std::string token = text_at(body, "/token");
  const std::optional<Time> expires = parse_time(text_at(body, "/expires_at"));
  if (token.empty() || !expires) throw git::Failure(failure + "the answer lacks a token or its expiry");
  return {token, now + (*expires - now) / 2, *expires};
}

class InstallationTokens : public git::TokenIssuer {
 public:
  explicit InstallationTokens(GitHubApp app) : app_(std::move(app)) {}

  std::string token() override {
    const std::lock_guard lock(mutex_);
    const Time now = wall_clock();
    try {
      if (!issued_ || now >= issued_->renew_at) issued_ = request_token(app_, now);
    } catch (const git::Failure& failure) {
      if (!issued_ || now >= issued_->expires) throw;
      log::warning("using the GitHub App token until it ends", {{"error", failure.what()}});
    }
    return issued_->token;
  }

  void forget() override {
    const std::lock_guard lock(mutex_);
    issued_.reset();
  }

 private:
  GitHubApp app_;
  std::mutex mutex_;
  std::optional<Issued> issued_;
};

}  // namespace

std::shared_ptr<git::TokenIssuer> installation_tokens(GitHubApp app) {
  app.api_url.erase(app.api_url.find_last_not_of('/') + 1);
  if (!matches(app.api_url, R"(\Ahttps?://[A-Za-z0-9.-]+(:[0-9]{1,5})?(/[\w./-]*)?\z)"))
    throw UsageError("--github-api-url must look like https://github.example.org/api/v3");
  return std::make_shared<InstallationTokens>(std::move(app));
}

}  // namespace stackvend
