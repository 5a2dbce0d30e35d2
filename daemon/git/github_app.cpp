#include "daemon/git/github_app.hpp"

#include <httplib.h>
#include <openssl/pem.h>

#include <format>
#include <mutex>

#include "daemon/git/proxy.hpp"
#include "daemon/support/base64.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"
#include "render/base/json.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

using namespace std::chrono_literals;

std::string base64url(const std::string& bytes) {
  std::string text = encode_base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::string sign_rs256(const std::string& text, const std::filesystem::path& key_file) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> file(BIO_new_file(key_file.c_str(), "r"), BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return 0; };
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      file ? PEM_read_bio_PrivateKey(file.get(), nullptr, no_passphrase, nullptr) : nullptr, EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") != 1)
    throw git::Failure(key_file.string() +
                       " is not an RSA private key; use the .pem file from the GitHub App's settings");
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key.get()), '\0');
  std::size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                     reinterpret_cast<const unsigned char*>(text.data()), text.size()) != 1)
    throw git::Failure("cannot sign with " + key_file.string());
  return signature;
}

// GitHub allows ten minutes. The margins are for a clock that is off in either direction.
std::string web_token(const GitHubApp& app, Time now) {
  const auto seconds = [](Time time) { return time.time_since_epoch().count(); };
  const Json claims{{"iat", seconds(now - 1min)}, {"exp", seconds(now + 8min)}, {"iss", app.id}};
  const std::string signed_part = base64url(R"({"alg":"RS256","typ":"JWT"})") + "." + base64url(claims.dump());
  return signed_part + "." + base64url(sign_rs256(signed_part, app.key_file));
}

std::string text_at(const Json& body, const char* key) {
  return body.is_object() && body.contains(key) && body[key].is_string() ? body[key].get<std::string>() : "";
}

struct Issued {
  std::string token;
  Time renew_at;
  Time expires;
};

httplib::Result post(const GitHubApp& app, Time now) {
  const std::size_t path_start = std::min(app.api_url.find('/', app.api_url.find("://") + 3), app.api_url.size());
  httplib::Client client(app.api_url.substr(0, path_start));
  client.set_connection_timeout(app.timeout);
  client.set_max_timeout(app.timeout);
  client.set_payload_max_length(1U << 20U);
  if (app.api_url.starts_with("https://")) {
    X509_STORE* store = SSL_CTX_get_cert_store(static_cast<SSL_CTX*>(client.tls_context()));
    for (const std::string& file : {git::host_authorities(), app.authorities.string()})
      if (!file.empty()) X509_STORE_load_file(store, file.c_str());
    if (const std::optional<Proxy> proxy = https_proxy_for(client.host())) {
      client.set_proxy(proxy->host, proxy->port);
      if (!proxy->user.empty()) client.set_proxy_basic_auth(proxy->user, proxy->password);
    }
  }
  return client.Post(
      std::format("{}/app/installations/{}/access_tokens", app.api_url.substr(path_start), app.installation),
      {{"Accept", "application/vnd.github+json"},
       {"Authorization", "Bearer " + web_token(app, now)},
       {"X-GitHub-Api-Version", "2022-11-28"},
       {"User-Agent", "stackvend"}},
      R"({"permissions":{"contents":")" + std::string(app.writes ? "write" : "read") + "\"}}", "application/json");
}

Issued request_token(const GitHubApp& app, Time now) {
  const httplib::Result reply = post(app, now);
  const std::string failure = "cannot get a GitHub App token from " + app.api_url + ": ";
  if (!reply) throw git::Failure(failure + httplib::to_string(reply.error()));
  const Json body = Json::parse(reply->body, nullptr, false);
  if (reply->status != 201)
    throw git::Failure(std::format(
        "{}HTTP {} {}; check the app's ID, key and installation ID, its Contents permission, and this machine's clock",
        failure, reply->status, in_quotes(text_at(body, "message"))));
  const std::string token = text_at(body, "token");
  const std::optional<Time> expires = parse_time(text_at(body, "expires_at"));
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
