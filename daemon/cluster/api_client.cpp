#include "daemon/cluster/api_client.hpp"

#include <httplib.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <limits>

#include "gitsync/remote.hpp"

namespace stackvend::cluster {
namespace {

using namespace std::chrono_literals;

constexpr auto connect_limit = 5s;
constexpr auto fetch_silence = 30s;
constexpr auto fetch_limit = 120s;  // for a server that trickles
constexpr std::size_t body_limit = 256U << 20U;

std::shared_ptr<httplib::ClientImpl> tls_client(const Connection& connection, const Credential& credential) {
  httplib::SSLClient::PemMemory pem{};
  if (!credential.certificate.empty()) {
    // An empty password keeps OpenSSL from asking the terminal for one.
    pem = {credential.certificate.c_str(), credential.certificate.size(), credential.key.c_str(), credential.key.size(),
           ""};
  }
  auto client = std::make_shared<httplib::SSLClient>(connection.host, connection.port, pem);
  if (connection.authority.empty())
    client->set_ca_cert_path(git::host_authorities());
  else
    client->load_ca_cert_store(connection.authority.data(), connection.authority.size());
  client->enable_server_certificate_verification(connection.verify);
  return client;
}

std::shared_ptr<httplib::ClientImpl> new_client(const Connection& connection, const Credential& credential) {
  auto client = connection.tls ? tls_client(connection, credential)
                               : std::make_shared<httplib::ClientImpl>(connection.host, connection.port);
  client->set_connection_timeout(connect_limit);
  client->set_keep_alive(true);
  client->set_tcp_nodelay(true);
  client->set_path_encode(false);
  // A watch has no end in bytes. Each receiver limits what it holds.
  client->set_payload_max_length(std::numeric_limits<std::size_t>::max());
  return client;
}

std::string describe(int status) {
  switch (status) {
    case 401:
      return "HTTP 401: the API server does not accept the credential";
    case 403:
      return "HTTP 403: the account needs list and watch on this kind, and get on the namespace kube-system";
    case 404:
      return "HTTP 404: the API server does not serve it; install its CRD";
    default:
      return std::format("HTTP {} from the API server", status);
  }
}

std::chrono::seconds retry_after(const httplib::Response& response) {
  const std::string header = response.get_header_value("Retry-After");
  int seconds = 1;
  std::from_chars(header.data(), header.data() + header.size(), seconds);
  return std::chrono::seconds(std::clamp(seconds, 1, 30));
}

}  // namespace

struct ApiClient::Session {
  const Connection& connection;
  Credentials& credentials;
  std::mutex mutex;
  std::shared_ptr<httplib::ClientImpl> client;
  std::string certificate;  // the one that `client` presents

  std::shared_ptr<httplib::ClientImpl> client_for(const Credential& credential) {
    const std::scoped_lock lock(mutex);
    if (!client || !client->is_valid() || certificate != credential.certificate)
      client = new_client(connection, credential);
    certificate = credential.certificate;
    return client;
  }
};

ApiClient::ApiClient(const Connection& connection, Credentials& credentials)
    : session_(new Session{connection, credentials}) {}

ApiClient::~ApiClient() = default;

Reply ApiClient::stream(const std::string& path, std::chrono::seconds silence, const Receiver& receive,
                        const std::stop_token& stop) {
  const Credential credential = session_->credentials.current(stop);
  if (!credential.problem.empty()) return {.problem = credential.problem};
  if (stop.stop_requested()) return {.problem = "stopping"};
  const auto client = session_->client_for(credential);
  if (!client->is_valid()) return {.problem = "the client certificate and its key are not a usable pair"};

  httplib::Headers headers{
      {"Accept", "application/json"}, {"Accept-Encoding", "identity"}, {"User-Agent", "stackvend"}};
  if (!credential.token.empty()) headers.emplace("Authorization", "Bearer " + credential.token);
  client->set_read_timeout(silence);

  Reply reply;
  const auto on_head = [&](const httplib::Response& response) {
    reply.status = response.status;
    reply.retry_after = retry_after(response);
    return response.status == 200;
  };
  const auto on_piece = [&](const char* data, std::size_t size) {
    return !stop.stop_requested() && receive({data, size});
  };
  const httplib::Result result = client->Get(session_->connection.path_prefix + path, headers, on_head, on_piece);
  // An answer that cannot have a body, such as 204, passes no handler.
  if (result) reply.status = result->status;

  if (reply.status == 401) session_->credentials.rejected(credential);
  if (reply.status != 0 && reply.status != 200)
    reply.problem = describe(reply.status);
  else if (!result)
    reply.problem = "no whole answer from the API server: " + httplib::to_string(result.error());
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

void ApiClient::interrupt() {
  const std::scoped_lock lock(session_->mutex);
  if (session_->client) session_->client->stop();
}

std::string query_escaped(std::string_view text) { return httplib::encode_query_component(std::string(text)); }

}  // namespace stackvend::cluster
