#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "store/store.hpp"
#include "web/options.hpp"

namespace stackvend::web {

// The address cannot be listened on.
class ListenFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Serves the status page, the API, the probes and the webhook on threads of its own, from construction until
// destruction. The store must outlive it.
class Server {
 public:
  // `host` is a name or an address, an IPv6 one without brackets. Port 0 takes a free one.
  // Throws ListenFailure, or std::invalid_argument for an empty secret or token.
  Server(const std::string& host, int port, const store::Store& store, Options options);
  ~Server();

  int port() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace stackvend::web
