#pragma once

#include <string>

#include "render/base/url.hpp"

namespace stackvend::net {

struct Proxy {
  std::string address;     // empty for none
  std::string setting;     // where it comes from, for messages: the address may hold a password
  std::string exceptions;  // in libcurl's form
};

// By the variables, in each form that curl or Go understands.
Proxy proxy_from_environment(const Url& target);

}  // namespace stackvend::net
