#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "daemon/cluster/credentials.hpp"
#include "gitsync/net/http.hpp"

namespace stackvend::cluster {

struct Reply {
  int status = 0;       // 0 when no answer came
  std::string problem;  // empty after a whole answer with status 200; never quotes a body
};

// One connection to the API server, for one thread. GET is all that it can send.
class ApiClient {
 public:
  // Gets the body of a 200 piece by piece, and returns false to hang up.
  using Receiver = std::function<bool(std::string_view piece)>;

  explicit ApiClient(Credentials& credentials) : credentials_(credentials) {}

  // Fails when the server sends nothing for `silence`.
  Reply stream(const std::string& path, std::chrono::seconds silence, const Receiver& receive,
               const std::stop_token& stop);
  Reply fetch(const std::string& path, std::string& body, const std::stop_token& stop);

 private:
  Credentials& credentials_;
  net::Client client_;
};

}  // namespace stackvend::cluster
