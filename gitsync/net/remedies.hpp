#pragma once

#include <curl/curl.h>

#include <string>

#include "gitsync/net/proxy.hpp"

namespace stackvend::net {

// Why a transfer failed, and what to do. `detail` is libcurl's own text.
std::string explain(CURL* transfer, CURLcode code, const std::string& detail, const Proxy& proxy,
                    const std::string& authorities_setting);

std::string proxy_wants_login(const Proxy& proxy);

}  // namespace stackvend::net
