#pragma once

#include <chrono>
#include <filesystem>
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

// Secrets are named by file and read on each use, so a rotated one needs no restart. Empty means not given.
struct Credentials {
  std::string username;
  std::filesystem::path token_file;        // HTTP(S): a token or password
  std::filesystem::path ssh_key_file;      // SSH: a private key without a passphrase
  std::filesystem::path known_hosts_file;  // SSH: replaces ~/.ssh/known_hosts
};

struct Remote {
  std::string url;
  Credentials credentials;
};

// Bounds one fetch or push.
struct Limits {
  std::chrono::milliseconds deadline = std::chrono::minutes(5);
  std::stop_token stop;
};

// How long a remote may stay silent, for the whole process. Call it before any transfer.
void set_silence_timeout(std::chrono::milliseconds timeout);
// Trusts the authorities in this PEM file beside the host's, for the whole process.
void trust_authorities(const std::filesystem::path& file);

// Whether the URL itself carries a password or token.
bool has_secret(std::string_view url);
bool is_branch_name(const std::string& name);

}  // namespace stackvend::git
