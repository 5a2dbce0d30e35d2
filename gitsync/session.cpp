#include "gitsync/session.hpp"

#include <condition_variable>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>
#include <utility>

#include "gitsync/net/files.hpp"
#include "gitsync/repository_state.hpp"
#include "render/base/text.hpp"

namespace stackvend::git {
namespace {

constexpr std::size_t kMostRemoteText = 2000;
constexpr std::size_t kMostAbandoned = 8;

// The clone of each running transfer. They are counted by clone, so that one silent remote holds up no other.
std::mutex running_mutex;
std::multiset<std::filesystem::path> running;

std::size_t running_in(const std::filesystem::path& clone) {
  const std::lock_guard lock(running_mutex);
  return running.count(clone);
}

void count_start(const std::filesystem::path& clone) {
  const std::lock_guard lock(running_mutex);
  running.insert(clone);
}

void count_end(const std::filesystem::path& clone) {
  const std::lock_guard lock(running_mutex);
  running.erase(running.find(clone));
}

Session& session_of(void* payload) { return *static_cast<Session*>(payload); }
int proceed(void* payload) { return session_of(payload).abandoned.stop_requested() ? GIT_EUSER : 0; }

int give_up(Session& session, std::string problem) {
  session.problem = std::move(problem);
  return GIT_EAUTH;
}

int offer_credential(git_credential** out, const char* /*url*/, const char* url_user, unsigned allowed, void* payload) {
  Session& session = session_of(payload);
  const Credentials& credentials = session.remote.credentials;
  const char* user = url_user != nullptr ? url_user : "git";
  if (url_user == nullptr && !credentials.username.empty()) user = credentials.username.c_str();
  if ((allowed & GIT_CREDENTIAL_USERNAME) != 0) return git_credential_username_new(out, user);
  // libgit2 asks again for as long as it gets an answer.
  if (std::exchange(session.credential_offered, true)) return give_up(session, session.note_refusal());
  if ((allowed & GIT_CREDENTIAL_SSH_KEY) != 0 && !credentials.ssh_key_file.empty()) {
    const std::string key = net::read_text(credentials.ssh_key_file).value_or("") + "\n";
    if (key.find("PRIVATE KEY-----") == std::string::npos)
      return give_up(session, credentials.ssh_key_file.string() + " holds no private key in OpenSSH's or PEM form");
    return git_credential_ssh_key_memory_new(out, user, nullptr, key.c_str(), nullptr);
  }
  if ((allowed & GIT_CREDENTIAL_USERPASS_PLAINTEXT) != 0 && !session.token.empty())
    return git_credential_userpass_plaintext_new(out, user, session.token.c_str());
  return give_up(session, "the remote needs an SSH key, and none is set");
}

int keep_remote_text(const char* text, int length, void* payload) {
  std::string& kept = session_of(payload).remote_text;
  if (kept.size() < kMostRemoteText) kept.append(text, length);
  return proceed(payload);
}

int check_size(const git_indexer_progress* progress, void* payload) {
  Session& session = session_of(payload);
  if (progress->received_bytes <= session.most_bytes) return proceed(payload);
  session.problem = std::format("it sends more than the size limit of {} MiB", session.most_bytes >> 20U);
  return GIT_EUSER;
}

int compare_with_expected(const git_push_update** updates, std::size_t count, void* payload) {
  Session& session = session_of(payload);
  session.moved = count != 1 || git_oid_equal(&updates[0]->src, &session.expected) == 0;
  return session.moved ? GIT_EUSER : proceed(payload);
}

int keep_ref_status(const char* /*ref*/, const char* status, void* payload) {
  session_of(payload).ref_status = status == nullptr ? "" : *status == '\0' ? "refused" : status;
  return 0;
}

struct Shared {
  Session session;
  std::mutex mutex;
  std::condition_variable_any finished;
  bool done = false;
  std::exception_ptr failure;
};

void work(Shared& shared, const std::filesystem::path& clone, const std::function<void(Session&, git_remote*)>& job) {
  try {
    Session& session = shared.session;
    session.token = read_token(session.remote.credentials);
    RepositoryPtr handle = open_bare(clone);
    const auto attempt = [&] {
      // Anonymous, so that the URL is never written to the clone's settings.
      const auto remote = acquire<git_remote_free>("use the repository's URL", git_remote_create_anonymous,
                                                   handle.get(), session.remote.url.c_str());
      session.credential_offered = false;
      job(session, remote.get());
    };
    despite_odd_commits(clone.c_str(), attempt, [&] { handle = open_bare(clone); });
  } catch (...) {
    shared.failure = std::current_exception();
  }
  const std::lock_guard lock(shared.mutex);
  shared.done = true;
  count_end(clone);
  shared.finished.notify_all();
}

}  // namespace

std::string read_token(const Credentials& credentials) {
  if (credentials.issuer) return credentials.issuer->token();
  if (credentials.token_file.empty()) return credentials.token;
  std::istringstream file(net::read_text(credentials.token_file).value_or(""));
  std::string token;
  if (!(file >> std::ws) || !std::getline(file, token))
    throw Failure("the token file " + credentials.token_file.string() + " is empty or cannot be read");
  token.erase(token.find_last_not_of(" \t\r") + 1);
  return token;
}

git_remote_callbacks Session::callbacks() {
  git_remote_callbacks callbacks{};
  git_remote_init_callbacks(&callbacks, GIT_REMOTE_CALLBACKS_VERSION);
  callbacks.payload = this;
  callbacks.credentials = offer_credential;
  if (matches(remote.url, "^(?i)https?://")) callbacks.transport = make_http_transport;
  callbacks.sideband_progress = keep_remote_text;
  callbacks.transfer_progress = check_size;
  callbacks.pack_progress = [](int, std::uint32_t, std::uint32_t, void* payload) { return proceed(payload); };
  callbacks.push_transfer_progress = [](unsigned, unsigned, std::size_t, void* payload) { return proceed(payload); };
  callbacks.push_negotiation = compare_with_expected;
  callbacks.push_update_reference = keep_ref_status;
  return callbacks;
}

std::string Session::note_refusal() const {
  if (remote.credentials.issuer) remote.credentials.issuer->forget();
  return "the remote refused the credential; check the user name, and that the token or key is current and has access "
         "to this repository";
}

void Session::check(int code, std::string_view action) const {
  if (code >= 0) return;
  std::string reason = problem.empty() ? clean(last_error()) : problem;
  if (code == GIT_EAUTH && problem.empty() && credential_offered) reason = note_refusal();
  if (code == GIT_ECERTIFICATE) reason += "; add the host's key to the known hosts";
  // libgit2 does not know the lines in which a shallow repository lists where its history ends.
  if (reason == "invalid packet line") reason += ", as from a shallow repository; run `git fetch --unshallow` in it";
  fail(std::format("cannot {} {}: {}", action, has_secret(remote.url) ? "the remote" : remote.url, reason));
}

std::string Session::clean(std::string text) const {
  constexpr std::string_view kMask = "***";
  for (std::size_t at = 0; !token.empty() && (at = text.find(token, at)) != std::string::npos; at += kMask.size())
    text.replace(at, token.size(), kMask);
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.substr(0, kMostRemoteText);
}

bool transfers_running() {
  const std::lock_guard lock(running_mutex);
  return !running.empty();
}

bool transfers_running(const std::filesystem::path& clone) { return running_in(clone) > 0; }

void run_session(Repository& repository, const Remote& remote, const Limits& limits,
                 std::function<void(Session&, git_remote*)> job) {
  const std::filesystem::path& clone = repository.writable_directory();
  if (limits.stop.stop_requested()) throw Failure("the transfer was cancelled");
  if (running_in(clone) >= kMostAbandoned)
    throw Failure("earlier transfers that passed their deadline have not ended yet");
  const auto shared = std::make_shared<Shared>();
  shared->session.remote = remote;
  shared->session.most_bytes = limits.most_bytes;
  std::unique_lock lock(shared->mutex);
  std::thread thread([shared, clone, job = std::move(job)] { work(*shared, clone, job); });
  count_start(clone);
  if (!shared->finished.wait_for(lock, limits.stop, limits.deadline, [&] { return shared->done; })) {
    shared->session.abandoned.request_stop();
    thread.detach();
    if (limits.stop.stop_requested()) throw Failure("the transfer was cancelled");
    throw Failure(std::format("the remote did not finish within the deadline of {}", limits.deadline));
  }
  lock.unlock();
  thread.join();
  if (shared->failure) std::rethrow_exception(shared->failure);
}

}  // namespace stackvend::git
