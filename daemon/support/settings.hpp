#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "gitsync/remote.hpp"
#include "render/model/settings.hpp"
#include "web/server.hpp"

namespace stackvend {

// A host from which the operator lets ladders' branches be read.
struct ContentHost {
  std::string name;  // as `host_name` gives it
  git::Credentials credentials;
  std::filesystem::path stand_in;  // the demo's: a local repository that is read for every URL of this host
};

struct ContentSettings {
  std::vector<ContentHost> hosts;
  std::chrono::seconds deadline = std::chrono::minutes(1);  // of one fetch
  std::size_t most_mebibytes = 256;                         // of one fetch
};

// Whose signatures count. With none of the first two, no commit is checked.
struct Signers {
  std::filesystem::path ssh;
  std::filesystem::path openpgp;
  std::filesystem::path revoked_ssh;

  bool any() const { return !ssh.empty() || !openpgp.empty(); }
};

struct ForgeSettings {
  enum class Product { GitHub, GitLab, Gitea } product = Product::GitHub;
  std::string url;         // the API's base, without a slash at its end
  std::string repository;  // OWNER/NAME
  git::Credentials credentials;
  bool plans_forks = false;
};

// Where stackvend says what it has decided.
struct ReplySettings {
  std::optional<ForgeSettings> forge;
  web::Secret notify_url;
  enum class Format { CloudEvents, Slack } notify_format = Format::CloudEvents;
  std::string public_url;  // without a slash at its end

  // Empty without a public URL.
  std::string link(const std::string& path) const { return public_url.empty() ? "" : public_url + "/" + path; }
};

// What `serve` and `reconcile` share.
struct SyncSettings {
  git::Remote source;
  std::optional<git::Remote> output;  // the source's repository when empty
  std::string output_branch = "rendered";
  std::filesystem::path state;
  RenderSettings render;              // holds the source branch; `cluster` is filled in from the cluster source
  bool rollback = false;              // publish over a newer version, once
  std::filesystem::path known_hosts;  // ~/.ssh/known_hosts when empty
  std::string author_name = "stackvend";
  std::string author_email = "stackvend@localhost";
  std::filesystem::path signing_key;  // empty: commits are not signed
  std::chrono::seconds git_deadline = std::chrono::minutes(5);
  ContentSettings content;
  std::chrono::seconds drift_grace = std::chrono::minutes(10);
  std::optional<std::chrono::seconds> keep_history;  // for ever when empty
  Signers signers;
  ReplySettings replies;
};

struct ServeSettings {
  SyncSettings sync;
  web::Address listen;
  std::optional<web::Address> webhook_listen;  // the webhook is then served there alone
  std::optional<web::TlsFiles> tls;
  std::string commit_url;
  std::chrono::milliseconds poll = std::chrono::seconds(60);
  web::Secret webhook_secret;
  web::Secret api_token;
  bool behind_auth_proxy = false;
  bool simulated = false;  // every page says that the cluster is simulated
};

// Throws UsageError, which names the flag, unless the text is HOST:PORT.
web::Address parse_address(const std::string& flag, const std::string& address);

}  // namespace stackvend
