#pragma once

#include <git2.h>

namespace stackvend::git {

// A git_transport_cb whose payload is the Session: Git's smart protocol over libcurl, for http:// and https://.
// libgit2's own HTTP client follows a redirect to another port with the credential, and cannot be told not to.
int make_http_transport(git_transport** out, git_remote* owner, void* payload);

}  // namespace stackvend::git
