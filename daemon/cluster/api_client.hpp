#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "daemon/cluster/credentials.hpp"

namespace stackvend::cluster {

struct Reply {
  int status = 0;       // 0 when no answer came
  std::string problem;  // empty after a whole answer with status 200; never quotes the server
  std::chrono::seconds retry_after{1};
};

// One connection to the API server, for one thread. GET is all that it can send.
class ApiClient {
 public:
  // Gets the body of a 200 piece by piece, and returns false to hang up.
  using Receiver = std::function<bool(std::string_view piece)>;

  ApiClient(const Connection& connection, Credentials& credentials);
  ~ApiClient();

  // Fails when the server sends nothing for `silence`.
  Reply stream(const std::string& path, std::chrono::seconds silence, const Receiver& receive,
               const std::stop_token& stop);
  Reply fetch(const std::string& path, std::string& body, const std::stop_token& stop);

  // Breaks off the request that is under way, if there is one. For another thread to call.
  void interrupt();

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

std::string query_escaped(std::string_view text);

}  // namespace stackvend::cluster
