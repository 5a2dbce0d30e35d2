#pragma once

#include <chrono>
#include <filesystem>
#include <limits>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

namespace stackvend::git {

// Git or a remote failed. The text never holds a credential.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A failure to read stored objects, references or settings, which a new clone may cure.
class Damage : public Failure {
 public:
  using Failure::Failure;
};

// Gives out short-lived tokens, to any thread.
class TokenIssuer {
 public:
  virtual ~TokenIssuer() = default;
  // Throws Failure.
  virtual std::string token() = 0;
  // The remote refused the last one.
  virtual void forget() = 0;
};

// Secrets are named by file and read on each use, so a rotated one needs no restart. Empty means not given.
struct Credentials {
  std::string username;
  std::filesystem::path token_file;     // HTTP(S): a token or password
  std::string token;                    // the same, from the environment; the file wins
  std::filesystem::path ssh_key_file;   // SSH: a private key without a passphrase
  std::shared_ptr<TokenIssuer> issuer;  // HTTP(S): instead of a token
};

// The token of any of these forms; empty if there is none. Throws Failure.
std::string read_token(const Credentials& credentials);

struct Remote {
  std::string url;
  Credentials credentials;
};

// Bounds one fetch or push.
struct Limits {
  std::chrono::milliseconds deadline = std::chrono::minutes(5);
  std::stop_token stop;
  std::size_t most_bytes = std::numeric_limits<std::size_t>::max();  // of the pack that a fetch receives
};

// How long a remote may stay silent, for the whole process. Call it before any transfer.
void set_silence_timeout(std::chrono::milliseconds timeout);
// Checks SSH host keys against this file instead of ~/.ssh/known_hosts, for the whole process. libgit2 only looks
// in a home directory, so one is made in `scratch`.
void trust_host_keys(const std::filesystem::path& known_hosts, const std::filesystem::path& scratch);

// A transfer that was given up on ends at its next callback or silence timeout. Until then the process must not
// run its exit handlers, which free what that transfer uses.
bool transfers_running();

// Whether the URL itself carries a password or token. By hand, as it must tell for one that no parser accepts.
bool has_secret(std::string_view url);
bool is_branch_name(const std::string& name);

}  // namespace stackvend::git
