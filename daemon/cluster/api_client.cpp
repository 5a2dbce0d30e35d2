#include "daemon/cluster/api_client.hpp"

#include <format>

namespace stackvend::cluster {
namespace {

using namespace std::chrono_literals;

constexpr auto connect_limit = 5s;
constexpr auto fetch_silence = 30s;
constexpr auto fetch_limit = 120s;  // for a server that trickles
constexpr std::size_t body_limit = 256U << 20U;

std::string describe(int status) {
  switch (status) {
    case 401:
      return "HTTP 401: the API server does not accept the credential; renew it";
    case 403:
      return "HTTP 403: the account needs list and watch on this kind, and get on the namespace kube-system";
    case 404:
      return "HTTP 404: the API server does not serve it; install its CRD";
    default:
      return std::format("HTTP {} from the API server", status);
  }
}

}  // namespace

Reply ApiClient::stream(const std::string& path, std::chrono::seconds silence, const Receiver& receive,
                        const std::stop_token& stop) {
  const Connection connection = credentials_.connection();
  const Credential credential = credentials_.current(connection, stop);
  if (!credential.problem.empty()) return {.problem = credential.problem};
  net::Request request{
      .url = connection.server + path,
      .headers = {"Accept: application/json"},
      .tls = {.verify = connection.verify, .certificate = credential.certificate, .key = credential.key},
      .proxy = connection.proxy,
      .silence = silence,
      .time_to_connect = connect_limit,
      .stop = stop};
  if (!credential.token.empty()) request.headers.push_back("Authorization: Bearer " + credential.token);
  if (connection.authority.given()) {
    request.tls.authorities = connection.authority.read().value_or("");
    request.tls.authorities_setting =
        connection.file.empty() ? "the account's ca.crt" : "the kubeconfig's certificate-authority";
    if (request.tls.authorities.empty())
      return {.problem = request.tls.authorities_setting + " is empty or cannot be read"};
  }

  Reply reply;
  try {
    reply.status = client_.start(request).status;
    if (reply.status == 401) credentials_.rejected(credential);
    if (reply.status != 200) return {reply.status, describe(reply.status)};
    for (std::string piece = client_.read(); !piece.empty(); piece = client_.read())
      if (!receive(piece)) throw net::Failure("it is too long or too slow");
  } catch (const net::Failure& failure) {
    reply.problem = std::string("no whole answer from the API server: ") + failure.what();
  }
  return reply;
}

Reply ApiClient::fetch(const std::string& path, std::string& body, const std::stop_token& stop) {
  body.clear();
  const auto deadline = std::chrono::steady_clock::now() + fetch_limit;
  const auto append = [&](std::string_view piece) {
    body += piece;
    return body.size() <= body_limit && std::chrono::steady_clock::now() < deadline;
  };
  return stream(path, fetch_silence, append, stop);
}

}  // namespace stackvend::cluster
