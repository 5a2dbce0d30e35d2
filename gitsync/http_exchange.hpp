#pragma once

#include <curl/curl.h>

#include <git2.h>
#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stackvend::git {

// For the whole process; set before any transfer.
struct HttpSettings {
  std::chrono::milliseconds silence{};
  std::string own_authorities;  // PEM, trusted beside the host's
};
HttpSettings& http_settings();

// Whether a redirect stays with the same server: the same scheme, host and port, or from http to https on the
// default ports.
bool may_follow(const std::string& from, const std::string& to);

// One request after another on a kept connection, with each body read as it arrives. It follows no redirect, and
// throws Failure.
class HttpExchange {
 public:
  struct Request {
    std::string url;
    std::optional<std::pair<std::string, std::string_view>>
        post;  // content type and body, which must outlive the answer
    std::optional<std::pair<std::string, std::string>> login;
    const std::atomic<bool>* abandoned = nullptr;
    std::vector<std::string> headers;      // of a POST
    std::chrono::milliseconds deadline{};  // none if 0
  };
  struct Head {
    long status = 0;
    std::string content_type;
    std::string redirect;
  };

  HttpExchange();
  HttpExchange(const HttpExchange&) = delete;
  HttpExchange& operator=(const HttpExchange&) = delete;
  ~HttpExchange();

  Head start(const Request& request);
  // 0 at the end of the body.
  std::size_t read(std::span<char> buffer);

 private:
  template <class Value>
  void set(CURLoption option, Value value);
  void await_bytes();

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> error_{};
  const std::atomic<bool>* abandoned_ = nullptr;
  std::string received_;
  bool running_ = false;
};

// A git_transport_cb whose payload is the Session: Git's smart protocol over libcurl, for http:// and https://.
// libgit2's own HTTP client follows a redirect to another port with the credential, and cannot be told not to.
int make_http_transport(git_transport** out, git_remote* owner, void* payload);

}  // namespace stackvend::git
