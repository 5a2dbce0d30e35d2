#pragma once

#include <functional>
#include <optional>

#include "gitsync/library.hpp"
#include "gitsync/repository.hpp"

namespace stackvend::git {

// One conversation with a remote, and the payload of libgit2's callbacks during it.
struct Session {
  Remote remote;
  std::stop_source abandoned;
  std::string token;
  bool credential_offered = false;
  std::size_t most_bytes = 0;
  std::string problem;      // why one of our callbacks ended the transfer
  std::string remote_text;  // the sideband, where hooks give their reasons

  git_oid expected{};  // of a push; zero when the branch must not exist
  bool moved = false;
  std::optional<std::string> ref_status;  // the remote's answer for the pushed ref; empty text means accepted

  git_remote_callbacks callbacks();
  // Has a token that was issued forgotten, and returns what to tell the user.
  std::string note_refusal() const;
  // Throws if `code` is an error, with what the user can do about it.
  void check(int code, std::string_view action) const;
  // One printable line without the token.
  std::string clean(std::string text) const;
};

// A git_transport_cb whose payload is the Session: Git's smart protocol over libcurl, for http:// and https://.
// libgit2's own HTTP client follows a redirect to another port with the credential, and cannot be told not to.
int make_http_transport(git_transport** out, git_remote* owner, void* payload);

// Whether a transfer may still write to this clone.
bool transfers_running(const std::filesystem::path& clone);

// Runs `job` on a thread and a repository handle of its own. libgit2's timeout is for each read and cannot be
// interrupted, so at the deadline or on a stop this throws and leaves the thread behind: `job` must own its data.
void run_session(Repository& repository, const Remote& remote, const Limits& limits,
                 std::function<void(Session&, git_remote*)> job);

}  // namespace stackvend::git
