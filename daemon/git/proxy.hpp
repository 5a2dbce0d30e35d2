#pragma once

#include <optional>
#include <string>

namespace stackvend {

struct Proxy {
  std::string host;
  int port = 0;
  std::string user;
  std::string password;
};

// From https_proxy and no_proxy, in either case, which libgit2 follows too. Throws git::Failure for another form.
std::optional<Proxy> https_proxy_for(const std::string& host);

}  // namespace stackvend
