#pragma once

#include "web/http/route.hpp"

namespace stackvend::web {

// The routes, and who may use them. It knows nothing of sockets, and any thread may call it.
class Site {
 public:
  // Throws std::invalid_argument for an empty secret or token.
  Site(const store::Store& store, Options options);

  // Whether the answer depends on the body. No other request's body needs to be kept.
  bool reads_body(const Request& request) const;
  // A failure is reported through Options::on_problem and answered with 500.
  Response answer(const Request& request) const;

 private:
  const Route* find_route(const Request& request) const;
  bool holds_token(const Request& request) const;
  Response dispatch(const Request& request) const;

  const store::Store& store_;
  Options options_;
  Routes routes_;
};

}  // namespace stackvend::web
