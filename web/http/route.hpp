#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "store/store.hpp"
#include "web/http/http.hpp"
#include "web/options.hpp"

namespace stackvend::web {

// What a route's handler is given.
struct Call {
  const Request& request;
  std::vector<std::string> arguments;  // the segments that matched each * of the route
  const store::Store& store;
  const Options& options;

  // For a route that ends in <namespace>/<kind>/<name>.
  store::RequestId request_id() const {
    return {.kind = arguments.at(1), .namespace_ = arguments.at(0), .name = arguments.at(2)};
  }
};

enum class Guard { None, Token };

struct Route {
  std::string_view method;
  std::string_view pattern;  // * stands for one segment
  Guard guard;
  Response (*handler)(const Call&);
};

using Routes = std::vector<Route>;

}  // namespace stackvend::web
