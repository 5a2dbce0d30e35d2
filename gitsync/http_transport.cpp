#include <git2/sys/errors.h>
#include <git2/sys/transport.h>

#include <format>

#include "gitsync/net/http.hpp"
#include "gitsync/session.hpp"
#include "render/base/text.hpp"

namespace stackvend::git {
namespace {

constexpr int kMostRedirects = 10;
constexpr std::size_t kLongestReason = 400;

// One connection to one repository.
struct Subtransport : git_smart_subtransport {
  explicit Subtransport(Session& of) : git_smart_subtransport{}, session(of) {}

  Session& session;
  net::Client http;
  std::string base;  // the repository's URL, after any redirect
  bool signs_in = false;
};

// One request. Its body is gathered first, so that it can be sent again with a credential.
struct Stream : git_smart_subtransport_stream {
  std::string service;
  bool lists = false;
  std::string body;
  bool answered = false;

  Subtransport& owner() const { return *static_cast<Subtransport*>(subtransport); }
  std::string path() const { return lists ? "/info/refs?service=" + service : "/" + service; }
};

// It may stay with the same server, or go from http to https on the default ports.
bool may_follow(const std::string& from, const std::string& to) {
  const auto origin = [](const Url& url) {
    return std::format("{}://{}:{}", url.scheme, lower_case(url.host),
                       url.port.value_or(url.scheme == "http" ? 80 : 443));
  };
  const std::optional<Url> old = parse_url(from), next = parse_url(to);
  return old && next &&
         (origin(*old) == origin(*next) ||
          (origin(*old) == origin({"http", old->host}) && origin(*next) == origin({"https", old->host})));
}

std::string usual_causes(int status, bool pushes) {
  if (status == 403 && pushes)
    return "check that the token may write to this repository, and that it is neither archived nor a mirror";
  if (status == 403) return "check that the token may read this repository, from this machine's address";
  if (status == 404) return "check the address, and that the token may see this repository";
  if (status == 413) return "raise the limit on a request's size at the Git host, or at the proxy in front of it";
  return status == 429 || status >= 500 ? "the Git host is busy or failing; try again later" : "check the address";
}

// Hosts give their reason as plain text. A page of HTML is a proxy's or a sign-in form.
std::string refusal(Stream& stream, const net::Head& head) {
  Subtransport& owner = stream.owner();
  const std::string reason =
      head.content_type.starts_with("text/plain") ? owner.session.clean(owner.http.read_up_to(1U << 16U)) : "";
  return std::format("HTTP {}{}; {}", head.status,
                     reason.empty() ? "" : ", \"" + reason.substr(0, kLongestReason) + "\"",
                     usual_causes(head.status, stream.service == "git-receive-pack"));
}

void follow_redirect(Stream& stream, const std::string& target) {
  std::string& base = stream.owner().base;
  if (!stream.lists || !target.ends_with(stream.path()) || !may_follow(base, target))
    throw Failure("it redirects to another host, port or service, which is not followed; give the new address");
  base = target.substr(0, target.size() - stream.path().size());
}

void sign_in(Subtransport& owner) {
  if (owner.signs_in) throw Failure(owner.session.note_refusal());
  if (owner.session.token.empty()) throw Failure("the remote needs a token, and none is set");
  owner.signs_in = true;
}

void send(Stream& stream) {
  Subtransport& owner = stream.owner();
  const std::string& username = owner.session.remote.credentials.username;
  const std::string media_type = "application/x-" + stream.service;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    // Some hosts serve the smart protocol only to "git/".
    net::Request request{.url = owner.base + stream.path(),
                         .headers = {"User-Agent: git/2.0 (stackvend)"},
                         .stop = owner.session.abandoned.get_token()};
    if (!stream.lists) request.post = {media_type + "-request", stream.body};
    if (owner.signs_in) request.login = {username.empty() ? "git" : username, owner.session.token};
    const net::Head head = owner.http.start(request);
    if (!head.redirect.empty())
      follow_redirect(stream, head.redirect);
    else if (head.status == 401)
      sign_in(owner);
    else if (head.status != 200)
      throw Failure(refusal(stream, head));
    else if (!head.content_type.starts_with(media_type + (stream.lists ? "-advertisement" : "-result")))
      throw Failure("the answer is not a Git server's; check the address, and that no sign-in page stands before it");
    else
      return;
  }
  throw Failure("it redirects too often");
}

// No exception may pass through libgit2.
template <class Job>
int as_code(Session& session, const Job& job) try {
  job();
  return 0;
} catch (const std::exception& failure) {
  session.problem = session.clean(failure.what());
  git_error_set_str(GIT_ERROR_NET, session.problem.c_str());
  return -1;
}

int read_stream(git_smart_subtransport_stream* from, char* buffer, std::size_t room, std::size_t* count) {
  Stream& stream = *static_cast<Stream*>(from);
  return as_code(stream.owner().session, [&] {
    if (!std::exchange(stream.answered, true)) send(stream);
    *count = stream.owner().http.read(room).copy(buffer, room);
  });
}

int write_stream(git_smart_subtransport_stream* to, const char* bytes, std::size_t count) {
  Stream& stream = *static_cast<Stream*>(to);
  return as_code(stream.owner().session, [&] { stream.body.append(bytes, count); });
}

int open_stream(git_smart_subtransport_stream** out, git_smart_subtransport* on, const char* url,
                git_smart_service_t service) {
  Subtransport& owner = *static_cast<Subtransport*>(on);
  return as_code(owner.session, [&] {
    if (owner.base.empty()) owner.base = url;
    if (owner.base.ends_with('/')) owner.base.pop_back();
    const bool fetches = service == GIT_SERVICE_UPLOADPACK_LS || service == GIT_SERVICE_UPLOADPACK;
    *out = new Stream{{on, read_stream, write_stream, [](auto* stream) { delete static_cast<Stream*>(stream); }},
                      fetches ? "git-upload-pack" : "git-receive-pack",
                      service == GIT_SERVICE_UPLOADPACK_LS || service == GIT_SERVICE_RECEIVEPACK_LS};
  });
}

int make_subtransport(git_smart_subtransport** out, git_transport* /*owner*/, void* payload) {
  Session& session = *static_cast<Session*>(payload);
  return as_code(session, [&] {
    *out = new Subtransport(session);
    (*out)->action = open_stream;
    (*out)->close = [](git_smart_subtransport*) { return 0; };
    (*out)->free = [](git_smart_subtransport* done) { delete static_cast<Subtransport*>(done); };
  });
}

}  // namespace

int make_http_transport(git_transport** out, git_remote* owner, void* payload) {
  git_smart_subtransport_definition definition{.callback = make_subtransport, .rpc = 1, .param = payload};
  return git_transport_smart(out, owner, &definition);
}

}  // namespace stackvend::git
