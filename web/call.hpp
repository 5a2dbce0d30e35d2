#pragma once

#include <string>
#include <vector>

#include "store/store.hpp"
#include "web/http.hpp"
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

}  // namespace stackvend::web
