#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "gitsync/net/proxy.hpp"

// Every outbound HTTP request goes through here, so that all have one idea of trust, proxies and retries.
namespace stackvend::net {

// No whole answer came. The text says what to do, and holds no credential.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// How long a server may stay silent unless a request says otherwise. Set it before any request.
std::chrono::milliseconds& usual_silence();

struct Tls {
  std::string authorities;  // PEM; when given, the only ones. Each certificate in it is an anchor
  std::string authorities_setting = "the CA file, --ca-file";
  bool verify = true;
  std::string certificate;  // PEM: the client's own, and then its issuers
  std::string key;
};

struct Request {
  std::string url;
  std::optional<std::pair<std::string, std::string_view>> post;  // content type, and a body that outlives the answer
  std::string method;                                            // in place of GET or POST
  std::optional<std::pair<std::string, std::string>> login;
  std::vector<std::string> headers;
  Tls tls;
  std::optional<Proxy> proxy;  // in place of the environment's
  std::chrono::milliseconds silence = usual_silence();
  std::chrono::milliseconds time_to_connect = silence;
  std::chrono::milliseconds deadline{};  // none if 0
  bool waits_when_busy = true;           // false for a caller that keeps its own pace
  std::stop_token stop;
};

struct Head {
  int status = 0;
  std::string content_type;
  std::string redirect;  // which is not followed
};

// One request after another on a kept connection, for one thread. Its methods throw Failure.
class Client {
 public:
  Client();
  ~Client();

  // A server that is busy is asked again when its Retry-After says, if that is within `silence`. If it is later,
  // requests for that address fail unsent until then.
  Head start(const Request& request);
  // These two of the last answer; empty or 0 if it has none.
  std::string header(const char* name) const;
  std::chrono::seconds retry_after() const;
  // The next piece of the body, as it arrives. Empty at the end.
  std::string read(std::size_t most = std::string::npos);
  // The rest of the body, cut off after `most` bytes.
  std::string read_up_to(std::size_t most);

 private:
  class Transfer;
  std::unique_ptr<Transfer> transfer_;
};

}  // namespace stackvend::net
