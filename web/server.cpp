// The only file of web/ that includes httplib.h, which is slow to compile.
#include "web/server.hpp"

#include <httplib.h>

#include <format>
#include <semaphore>
#include <thread>

#include "web/http/connections.hpp"
#include "web/http/long_body.hpp"
#include "web/http/tls.hpp"
#include "web/http/workers.hpp"
#include "web/site.hpp"

namespace stackvend::web {
namespace {

// A connection holds a thread for as long as it is open, so a few slow clients would fill the default pool.
constexpr std::size_t threads = 128;
// Kept free by ending the oldest connections, so that no number of slow clients shuts out a probe.
constexpr std::size_t spare_threads = 16;
constexpr std::size_t most_waiting_connections = 256;
constexpr auto time_for_headers = std::chrono::seconds(10);
constexpr auto time_for_bodies = std::chrono::seconds(60);  // the request's and the reply's
// The most that GitHub and GitLab send.
constexpr std::size_t largest_body = std::size_t{25} << 20;
// A body is in memory before its signature can be checked, so only a few large ones are read at a time.
constexpr std::size_t large_body = std::size_t{256} << 10;
constexpr std::ptrdiff_t most_large_bodies = 2;
// The library copies a reply that it is given whole, so a larger one goes out in pieces of this size.
constexpr std::size_t large_reply = std::size_t{1} << 20;

Request convert(const httplib::Request& from) {
  // From the raw target, because the library's own path cannot tell %2F from a separator.
  Request request = request_for(from.method, from.target);
  for (const auto& [name, value] : from.headers) request.headers.emplace(lower_case(name), value);
  return request;
}

httplib::ContentProviderWithoutLength in_pieces(Response response) {
  return [whole = std::make_shared<const Response>(std::move(response)), unpacked = std::size_t{0},
          sent = std::size_t{0}](std::size_t /*offset*/, httplib::DataSink& sink) mutable {
    std::string piece;
    if (unpacked < whole->packed_start.size()) {
      piece = unpack_piece(whole->packed_start[unpacked++]);
    } else {
      piece = whole->body.substr(sent, large_reply);
      sent += piece.size();
    }
    if (!piece.empty()) return sink.write(piece.data(), piece.size());
    sink.done();
    return true;
  };
}

void reply(Response response, httplib::Response& to) {
  to.status = response.status;
  for (const auto& [name, value] : response.headers) to.set_header(name, value);
  const std::string type = response.content_type;
  if (response.body.size() > large_reply || !response.packed_start.empty())
    to.set_chunked_content_provider(type, in_pieces(std::move(response)));
  else if (!type.empty())
    to.set_content(std::move(response.body), type);
}

std::optional<Response> refuse_body(const httplib::Request& request) {
  if (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding")) {
    return error_response(411, "LengthRequired", "Send the body with a Content-Length.");
  }
  if (request.get_header_value_u64("Content-Length") > largest_body) {
    return error_response(413, "BodyTooLarge", "The body is over 25 MiB.");
  }
  if (request.has_header("Content-Encoding") || request.is_multipart_form_data()) {
    return error_response(415, "UnsupportedBody", "Send JSON or a URL-encoded form, uncompressed.");
  }
  return std::nullopt;
}

// The library's default, SO_REUSEPORT, lets a second daemon share the port without an error.
void set_listening_options(socket_t socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

class ConnectionQueue final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> serve) override { return workers_.submit(std::move(serve)); }
  void shutdown() override { workers_.finish(); }

 private:
  Workers workers_{threads, most_waiting_connections};
};

// httplib's server, with a time limit on each connection and optional TLS. It overrides a private member, because the
// library has no hook that gives the socket, and its own timeouts start anew with each byte.
class BoundedServer : public httplib::Server {
 public:
  explicit BoundedServer(const std::optional<TlsFiles>& tls) {
    if (tls) tls_.emplace(*tls);
  }

  // Returns the port, or nothing.
  std::optional<int> bind(const Address& address) {
    const auto& [host, port] = address;
    const int bound = port == 0 ? bind_to_any_port(host) : (bind_to_port(host, port) ? port : -1);
    if (bound < 0) return std::nullopt;
    ::listen(svr_sock_, SOMAXCONN);  // the library's backlog is 5
    return bound;
  }

  void interrupt() {
    stop();
    connections_.end_all();
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    connections_.enter(socket, time_for_headers);
    const bool served = svr_sock_ != INVALID_SOCKET && (tls_ ? serve_tls(socket) : serve_plain(socket));
    connections_.leave(socket);
    ::shutdown(socket, SHUT_RDWR);
    ::close(socket);
    return served;
  }

  auto exchange(socket_t socket) {
    return [this, socket](httplib::Stream& stream, bool last, bool& closed) {
      const bool served = process_request(stream, "", 0, "", 0, last, closed,
                                          [&](httplib::Request&) { connections_.allow(socket, time_for_bodies); });
      connections_.allow(socket, time_for_headers);
      return served;
    };
  }

  bool serve_plain(socket_t socket);
  bool serve_tls(socket_t socket);

  std::optional<Tls> tls_;
  Connections connections_{threads - spare_threads};
};

bool BoundedServer::serve_plain(socket_t socket) {
  return httplib::detail::process_server_socket(svr_sock_, socket, keep_alive_max_count_, keep_alive_timeout_sec_,
                                                read_timeout_sec_, read_timeout_usec_, write_timeout_sec_,
                                                write_timeout_usec_, exchange(socket));
}

bool BoundedServer::serve_tls(socket_t socket) {
  const Tls::Session session = tls_->accept(socket);
  if (!session) return false;
  const bool served = httplib::detail::process_server_socket_ssl(
      svr_sock_, session.get(), socket, keep_alive_max_count_, keep_alive_timeout_sec_, read_timeout_sec_,
      read_timeout_usec_, write_timeout_sec_, write_timeout_usec_, exchange(socket));
  if (served) SSL_shutdown(session.get());
  return served;
}

bool is_loopback(const sockaddr& address) {
  if (address.sa_family == AF_INET)
    return ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
  return address.sa_family == AF_INET6 &&
         IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
}

}  // namespace

std::string as_received_in_header(const std::string& value) { return httplib::decode_path_component(value); }

bool is_loopback(const Address& address) {
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), nullptr, nullptr, &found) != 0) return false;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
  while (found != nullptr && is_loopback(*found->ai_addr)) found = found->ai_next;
  return found == nullptr;
}

class Server::Listener {
 public:
  Listener(const Address& address, const std::optional<TlsFiles>& tls, const store::Store& store, Options options)
      : site_(store, std::move(options)), server_(tls) {
    configure();
    const auto bound = server_.bind(address);
    if (!bound) {
      throw ListenFailure(
          std::format("cannot listen on port {} of {}: it is in use, not permitted, or not an address of this machine",
                      address.port, address.host));
    }
    port_ = *bound;
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();  // a stop before this point would be lost
  }

  ~Listener() { server_.interrupt(); }

  int port() const { return port_; }

 private:
  using Handled = httplib::Server::HandlerResponse;

  void configure() {
    server_.new_task_queue = [] { return new ConnectionQueue; };
    server_.set_socket_options(set_listening_options);
    server_.set_tcp_nodelay(true);
    server_.set_payload_max_length(largest_body);
    server_.set_pre_routing_handler([this](const auto& from, auto& to) { return answer_from_headers(from, to); });
    // Through a reader, because the library refuses a form of over 8 KiB when it reads the body itself.
    server_.Post("/webhook", [this](const httplib::Request& from, httplib::Response& to,
                                    const httplib::ContentReader& read) { reply(answer_with_body(from, read), to); });
  }

  Handled answer_from_headers(const httplib::Request& from, httplib::Response& to) const {
    const Request request = convert(from);
    std::optional<Response> response = site_.reads_body(request) ? refuse_body(from) : site_.answer(request);
    if (!response) return Handled::Unhandled;
    reply(std::move(*response), to);
    return Handled::Handled;
  }

  Response answer_with_body(const httplib::Request& from, const httplib::ContentReader& read) {
    const bool large = from.get_header_value_u64("Content-Length") > large_body;
    if (large && !large_bodies_.try_acquire()) {
      return error_response(503, "Busy", "Other large deliveries are being read. Send it again.");
    }
    const std::unique_ptr<Slots, void (*)(Slots*)> slot(large ? &large_bodies_ : nullptr,
                                                        [](Slots* slots) { slots->release(); });
    Request request = convert(from);
    const bool whole = read([&](const char* bytes, std::size_t size) {
      request.body.append(bytes, size);
      return true;
    });
    return whole ? site_.answer(request) : error_response(400, "IncompleteBody", "The body ended early.");
  }

  using Slots = std::counting_semaphore<most_large_bodies>;

  Site site_;
  Slots large_bodies_{most_large_bodies};
  BoundedServer server_;
  int port_ = 0;
  std::jthread thread_;  // last, so that it is joined before the rest is destroyed
};

Server::Server(const Address& address, const std::optional<TlsFiles>& tls, const store::Store& store, Options options)
    : listener_(std::make_unique<Listener>(address, tls, store, std::move(options))) {}

Server::~Server() = default;

int Server::port() const { return listener_->port(); }

}  // namespace stackvend::web
