#include "gitsync/net/remedies.hpp"

#include <format>

#include "gitsync/net/http.hpp"
#include "render/base/text.hpp"

namespace stackvend::net {
namespace {

long number_of(CURL* transfer, CURLINFO which) {
  long value = 0;
  curl_easy_getinfo(transfer, which, &value);
  return value;
}

std::string certificate_remedy(const std::string& detail, const std::string& authorities_setting) {
  if (matches(detail, "expired|not yet valid")) return "have it renewed, or set this machine's clock";
  if (matches(detail, "subject name|does not match")) return "use a host name that the certificate has";
  return "add its authority to " + authorities_setting;
}

}  // namespace

std::string proxy_wants_login(const Proxy& proxy) {
  return std::format("the proxy wants a user and password (HTTP 407); write {} as http://USER:PASSWORD@HOST:PORT",
                     proxy.setting);
}

std::string explain(CURL* transfer, CURLcode code, const std::string& detail, const Proxy& proxy,
                    const std::string& authorities_setting) {
  // That text would quote the address, password and all.
  if (detail.starts_with("Unsupported proxy"))
    return proxy.setting + " is not an address such as http://proxy.example.org:3128";
  const long tunnel = number_of(transfer, CURLINFO_HTTP_CONNECTCODE);
  if (tunnel == 407) return proxy_wants_login(proxy);
  if (tunnel >= 300)
    return std::format("the proxy in {} answers HTTP {}; have it allow this host, or list the host in no_proxy",
                       proxy.setting, tunnel);
  const bool at_proxy = number_of(transfer, CURLINFO_USED_PROXY) != 0 && tunnel == 0;
  // Without the elapsed time, so that a lasting failure keeps its text.
  const auto unreached = [&](const std::string& cause) {
    if (at_proxy) return cause + ", at the proxy; check " + proxy.setting + ", or list the host in no_proxy";
    return cause + "; check the address, and whether this network needs https_proxy";
  };
  std::string cause = detail.empty() ? curl_easy_strerror(code) : detail;
  switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
      return unreached("the host name is not known");
    case CURLE_COULDNT_CONNECT:
      return unreached("no connection could be made");
    case CURLE_OPERATION_TIMEDOUT:
      return number_of(transfer, CURLINFO_RESPONSE_CODE) == 0 ? unreached("it timed out") : "the answer timed out";
    case CURLE_PEER_FAILED_VERIFICATION: {
      const bool of_proxy = at_proxy && proxy.address.starts_with("https://");
      return std::format("the {}'s certificate fails verification ({}); {}", of_proxy ? "proxy" : "server", cause,
                         certificate_remedy(cause, of_proxy ? Tls().authorities_setting : authorities_setting));
    }
    case CURLE_SSL_CACERT_BADFILE:
      return "no authority can be loaded; put whole certificates in PEM form into " + authorities_setting;
    case CURLE_BAD_FUNCTION_ARGUMENT:  // for a key that cannot be loaded
    case CURLE_SSL_CERTPROBLEM:
      return "the client certificate and its key are not a usable pair; the key must have no passphrase";
    case CURLE_SSL_CONNECT_ERROR:
      return cause + "; check that this port speaks TLS";
    default:
      return cause;
  }
}

}  // namespace stackvend::net
