#pragma once

#include "tests/store/fixture.hpp"
#include "web/site.hpp"

namespace stackvend::web::testing {

using store::testing::noon;
using store::testing::row;
using store::testing::stack;
using Headers = std::map<std::string, std::string>;
using Json = nlohmann::json;

// The routes over a real store.
struct Fixture : store::testing::Fixture {
  Options options{.clock = [] { return noon; }};

  Response send(std::string method, std::string_view target, Headers headers = {}, std::string body = "") const {
    Request request = request_for(std::move(method), target);
    request.headers = std::move(headers);
    request.body = std::move(body);
    return Site(store, options).answer(request);
  }

  Response get(std::string_view target, Headers headers = {}) const { return send("GET", target, std::move(headers)); }
};

}  // namespace stackvend::web::testing
