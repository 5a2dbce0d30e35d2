#include "gitsync/net/http.hpp"

#include <array>
#include <condition_variable>
#include <cstdlib>
#include <format>
#include <map>
#include <mutex>

#include "gitsync/net/remedies.hpp"
#include "gitsync/net/trust.hpp"
#include "render/base/time.hpp"

namespace stackvend::net {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kMostAttempts = 4;

// When each address may be asked again. Not by host: an API server can be busy with one kind alone.
class Pauses {
 public:
  struct Pause {
    Clock::time_point end;
    Time shown;
  };

  static Pauses& all() {
    static Pauses pauses;
    return pauses;
  }

  void begin(const std::string& url, std::chrono::seconds length) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(pauses_, [](const auto& entry) { return entry.second.end < Clock::now(); });
    pauses_[address_of(url)] = {Clock::now() + length,
                                ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + length};
  }

  void sit_out(const Request& request, Clock::time_point latest) {
    std::unique_lock lock(mutex_);
    const auto found = pauses_.find(address_of(request.url));
    if (found == pauses_.end() || found->second.end < Clock::now()) return;
    const Pause pause = found->second;
    if (pause.end > latest)
      throw Failure("the server is busy, and asks to be left alone until " + format_time(pause.shown));
    std::condition_variable_any().wait_until(lock, request.stop, pause.end, [] { return false; });
  }

 private:
  static std::string address_of(const std::string& url) { return url.substr(0, url.find('?')); }

  std::mutex mutex_;
  std::map<std::string, Pause> pauses_;
};

std::size_t keep_bytes(const char* bytes, std::size_t /*one*/, std::size_t count, void* received) {
  static_cast<std::string*>(received)->append(bytes, count);
  return count;
}

CURLM* new_multi() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw Failure("cannot start libcurl");
  return curl_multi_init();
}

}  // namespace

std::chrono::milliseconds& usual_silence() {
  static std::chrono::milliseconds silence = 30s;
  return silence;
}

class Client::Transfer {
 public:
  Transfer() = default;
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  Head send(const Request& request) {
    curl_multi_remove_handle(multi_.get(), easy_.get());
    curl_easy_reset(easy_.get());
    set_route(request);
    set_message(request);
    stop_ = request.stop;
    received_.clear();
    running_ = true;
    curl_multi_add_handle(multi_.get(), easy_.get());
    await_bytes();

    Head head{static_cast<int>(info<long>(CURLINFO_RESPONSE_CODE)), text(CURLINFO_CONTENT_TYPE)};
    if (head.status == 407) throw Failure(proxy_wants_login(proxy_));
    if (head.status / 100 == 3) {
      // libcurl resolves the target only once the answer is whole.
      for (; running_; await_bytes()) received_.clear();
      head.redirect = text(CURLINFO_REDIRECT_URL);
    }
    return head;
  }

  std::chrono::seconds retry_after() const { return std::chrono::seconds(info<curl_off_t>(CURLINFO_RETRY_AFTER)); }

  std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  std::string read(std::size_t most) {
    await_bytes();
    if (most >= received_.size()) return std::exchange(received_, {});
    std::string piece = received_.substr(0, most);
    received_.erase(0, most);
    return piece;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_easy_setopt(easy_.get(), option, value); code != CURLE_OK)
      throw Failure(std::string("cannot set up an HTTP request: ") + curl_easy_strerror(code));
  }

  void set_pem(CURLoption option, std::string pem) {
    curl_blob blob{pem.data(), pem.size(), CURL_BLOB_COPY};
    if (!pem.empty()) set(option, &blob);
  }

  template <class Value>
  Value info(CURLINFO which) const {
    Value value{};
    curl_easy_getinfo(easy_.get(), which, &value);
    return value;
  }

  std::string text(CURLINFO which) const {
    const char* found = info<const char*>(which);
    return found != nullptr ? found : "";
  }

  void set_route(const Request& request) {
    const Url url = parse_url(request.url).value_or(Url());
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    // Under HTTP/2, a connection that has died would be used again after each timeout.
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(request.time_to_connect.count()));
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.deadline.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(ceil<std::chrono::seconds>(request.silence).count()));
    proxy_ = request.proxy ? *request.proxy : proxy_from_environment(url);
    set(CURLOPT_PROXY, proxy_.address.c_str());
    set(CURLOPT_NOPROXY, proxy_.exceptions.c_str());
    if (proxy_.address.starts_with("https://")) trust_as_usual(CURLOPT_PROXY_CAINFO_BLOB, CURLOPT_PROXY_CAPATH);
    if (url.scheme == "https") set_tls(request.tls);
  }

  void trust_as_usual(CURLoption bundle, CURLoption folder) try {
    set_pem(bundle, trusted_authorities());
    set(folder, std::getenv("SSL_CERT_DIR"));
  } catch (const std::runtime_error& cause) {
    throw Failure(cause.what());
  }

  void set_tls(const Tls& tls) {
    authorities_setting_ = tls.authorities_setting;
    if (tls.authorities.empty()) {
      trust_as_usual(CURLOPT_CAINFO_BLOB, CURLOPT_CAPATH);
    } else {
      set_pem(CURLOPT_CAINFO_BLOB, tls.authorities);
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    set(CURLOPT_SSL_VERIFYPEER, tls.verify ? 1L : 0L);
    set(CURLOPT_SSL_VERIFYHOST, tls.verify ? 2L : 0L);
    set_pem(CURLOPT_SSLCERT_BLOB, tls.certificate);
    set_pem(CURLOPT_SSLKEY_BLOB, tls.key);
    set(CURLOPT_KEYPASSWD, "");  // or OpenSSL would ask the terminal for one
  }

  void set_message(const Request& request) {
    set(CURLOPT_USERAGENT, "stackvend");
    set(CURLOPT_WRITEFUNCTION, keep_bytes);
    set(CURLOPT_WRITEDATA, &received_);
    headers_.reset(curl_slist_append(nullptr, "Expect:"));
    for (const std::string& header : request.headers) curl_slist_append(headers_.get(), header.c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    if (request.post) {
      curl_slist_append(headers_.get(), ("Content-Type: " + request.post->first).c_str());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.post->second.size()));
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is set above
      set(CURLOPT_POSTFIELDS, request.post->second.data());
    }
    if (!request.method.empty()) set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    if (request.login) {
      set(CURLOPT_USERNAME, request.login->first.c_str());
      set(CURLOPT_PASSWORD, request.login->second.c_str());
    }
  }

  void await_bytes() {
    const std::stop_callback wake(stop_, [this] { curl_multi_wakeup(multi_.get()); });
    while (running_ && received_.empty()) {
      if (stop_.stop_requested()) throw Failure("the transfer was cancelled");
      int left = 0;
      if (const CURLMcode code = curl_multi_perform(multi_.get(), &left); code != CURLM_OK)
        throw Failure(curl_multi_strerror(code));
      if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &left)) {
        running_ = false;
        if (const CURLcode code = done->data.result; code != CURLE_OK)
          throw Failure(explain(easy_.get(), code, error_.data(), proxy_, authorities_setting_));
      }
      if (running_ && received_.empty()) curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr);
    }
  }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{new_multi(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> error_{};
  Proxy proxy_;
  std::string authorities_setting_ = Tls().authorities_setting;
  std::stop_token stop_;
  std::string received_;
  bool running_ = false;
};

Client::Client() : transfer_(std::make_unique<Transfer>()) {}
Client::~Client() = default;

Head Client::start(const Request& request) {
  if (!request.waits_when_busy) return transfer_->send(request);
  const Clock::time_point latest = Clock::now() + std::max<Clock::duration>(request.silence, 5s);
  for (int attempt = 1;; ++attempt) {
    Pauses::all().sit_out(request, latest);
    Head head = transfer_->send(request);
    // GitHub's rate limit comes as a 403.
    const bool says_when = transfer_->retry_after() > 0s && (head.status == 503 || head.status == 403);
    if (head.status != 429 && !says_when) return head;
    Pauses::all().begin(request.url, std::max(transfer_->retry_after(), 1s));
    if (attempt == kMostAttempts) return head;
  }
}

std::string Client::header(const char* name) const { return transfer_->header(name); }

std::chrono::seconds Client::retry_after() const { return transfer_->retry_after(); }

std::string Client::read(std::size_t most) { return transfer_->read(most); }

std::string Client::read_up_to(std::size_t most) {
  std::string body;
  while (body.size() < most) {
    const std::string piece = read(most - body.size());
    if (piece.empty()) break;
    body += piece;
  }
  return body;
}

}  // namespace stackvend::net
