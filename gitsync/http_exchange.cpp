#include "gitsync/http_exchange.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "gitsync/library.hpp"
#include "gitsync/remote.hpp"

namespace stackvend::git {
namespace {

struct Origin {
  std::string scheme;
  std::string host;
  std::string port;

  bool operator==(const Origin&) const = default;
};

std::optional<Origin> origin_of(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(url.get(), which, &found, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owned(found, curl_free);
    return std::string(found != nullptr ? found : "");
  };
  return Origin{part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT)};
}

std::size_t keep_bytes(const char* bytes, std::size_t /*one*/, std::size_t count, void* received) {
  static_cast<std::string*>(received)->append(bytes, count);
  return count;
}

std::string trusted_authorities() {
  std::ifstream bundle(host_authorities());
  return std::string(std::istreambuf_iterator<char>(bundle), {}) + "\n" + http_settings().own_authorities;
}

}  // namespace

HttpSettings& http_settings() {
  static HttpSettings settings;
  return settings;
}

bool may_follow(const std::string& from, const std::string& to) {
  const std::optional<Origin> old = origin_of(from), next = origin_of(to);
  if (!old || !next) return false;
  return old == next || (*old == Origin{"http", old->host, "80"} && *next == Origin{"https", old->host, "443"});
}

HttpAnswer post_json(const std::string& url, const std::vector<std::string>& headers, std::string_view body) {
  start_library();
  HttpExchange exchange;
  HttpAnswer answer{exchange
                        .start({.url = url,
                                .post = {{"application/json", body}},
                                .headers = headers,
                                .deadline = http_settings().silence})
                        .status};
  std::array<char, 4096> piece{};
  while (const std::size_t size = exchange.read(piece))
    if (answer.body.append(piece.data(), size).size() > 1U << 20U) throw Failure("the answer is over 1 MiB");
  return answer;
}

template <class Value>
void HttpExchange::set(CURLoption option, Value value) {
  if (const CURLcode code = curl_easy_setopt(easy_.get(), option, value); code != CURLE_OK)
    throw Failure(std::string("cannot set up an HTTP request: ") + curl_easy_strerror(code));
}

HttpExchange::HttpExchange()
    : multi_(curl_multi_init(), curl_multi_cleanup), easy_(curl_easy_init(), curl_easy_cleanup) {
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "git/2.0 (stackvend)");  // some hosts serve the smart protocol only to "git/"
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_WRITEFUNCTION, keep_bytes);
  set(CURLOPT_WRITEDATA, &received_);
  set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(http_settings().silence.count()));
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME,
      static_cast<long>(std::chrono::ceil<std::chrono::seconds>(http_settings().silence).count()));
  std::string authorities = trusted_authorities();
  curl_blob blob{authorities.data(), authorities.size(), CURL_BLOB_COPY};
  for (const CURLoption option : {CURLOPT_CAINFO_BLOB, CURLOPT_PROXY_CAINFO_BLOB}) set(option, &blob);
}

HttpExchange::~HttpExchange() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

HttpExchange::Head HttpExchange::start(const Request& request) {
  curl_multi_remove_handle(multi_.get(), easy_.get());
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.deadline.count()));
  // libcurl reads every other proxy variable in both cases.
  if (request.url.starts_with("http://") && std::getenv("http_proxy") == nullptr)
    set(CURLOPT_PROXY, std::getenv("HTTP_PROXY"));
  headers_.reset(request.post ? curl_slist_append(nullptr, ("Content-Type: " + request.post->first).c_str()) : nullptr);
  set(CURLOPT_HTTPHEADER, headers_.get());
  if (request.post) {
    curl_slist_append(headers_.get(), "Expect:");
    for (const std::string& header : request.headers) curl_slist_append(headers_.get(), header.c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.post->second.size()));
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is set above
    set(CURLOPT_POSTFIELDS, request.post->second.data());
  } else {
    set(CURLOPT_HTTPGET, 1L);
  }
  if (request.login) {
    set(CURLOPT_USERNAME, request.login->first.c_str());
    set(CURLOPT_PASSWORD, request.login->second.c_str());
  }
  abandoned_ = request.abandoned;
  received_.clear();
  running_ = true;
  curl_multi_add_handle(multi_.get(), easy_.get());
  await_bytes();

  Head head;
  curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &head.status);
  const auto text = [&](CURLINFO which) {
    const char* found = nullptr;
    curl_easy_getinfo(easy_.get(), which, &found);
    return std::string(found != nullptr ? found : "");
  };
  head.content_type = text(CURLINFO_CONTENT_TYPE);
  if (head.status / 100 == 3) {
    // libcurl resolves the target only once the answer is whole.
    for (; running_; await_bytes()) received_.clear();
    head.redirect = text(CURLINFO_REDIRECT_URL);
  }
  return head;
}

std::size_t HttpExchange::read(std::span<char> buffer) {
  await_bytes();
  const std::size_t count = received_.copy(buffer.data(), buffer.size());
  received_.erase(0, count);
  return count;
}

void HttpExchange::await_bytes() {
  while (running_ && received_.empty()) {
    if (abandoned_ != nullptr && *abandoned_) throw Failure("the transfer was cancelled");
    int left = 0;
    if (const CURLMcode code = curl_multi_perform(multi_.get(), &left); code != CURLM_OK)
      throw Failure(curl_multi_strerror(code));
    if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &left)) {
      running_ = false;
      const CURLcode code = done->data.result;
      const std::string cause = error_.front() != '\0' ? error_.data() : curl_easy_strerror(code);
      if (code == CURLE_PEER_FAILED_VERIFICATION) throw Failure(cause + "; add its authority to the CA file");
      if (code != CURLE_OK) throw Failure(cause);
    }
    if (running_ && received_.empty()) curl_multi_poll(multi_.get(), nullptr, 0, 100, nullptr);
  }
}

}  // namespace stackvend::git
