#pragma once

#include <memory>

#include "daemon/cli/command.hpp"
#include "daemon/cluster/reader.hpp"
#include "daemon/ladders/content_hosts.hpp"
#include "daemon/support/settings.hpp"
#include "render/base/diagnostic.hpp"

// Groups of flags that several commands take, each with the function that reads it.
namespace stackvend {

Flags join_flags(std::initializer_list<Flags> groups);

Flags render_flags();
RenderSettings render_settings(const Arguments& arguments);

// Includes render_flags.
Flags sync_flags();
// Also sets up what is trusted and how long Git waits, for the whole process.
SyncSettings prepare_sync(const Arguments& arguments);
// By --kubeconfig, else the in-cluster account, else none.
std::optional<cluster::Connection> cluster_connection(const Arguments& arguments);
std::unique_ptr<ClusterSource> connect_cluster(const Arguments& arguments);

// Those of `serve`, which `doctor` takes too.
Flags serve_flags();
ServeSettings prepare_serve(const Arguments& arguments);

// --now and --observed.
Flags pretence_flags();

Flag state_flag();
Flag listen_flag();

// Writes both to stderr, a line each.
void print_problems(const Diagnostics& diagnostics, const std::vector<std::string>& holds);

// The flags that say where ladders' branches may be read, and with what.
Flags content_flags();
ContentSettings content_settings(const Arguments& arguments);

// Those of signatures, pull requests and notifications.
Flags git_host_flags();
Signers signers_of(const Arguments& arguments);
ReplySettings reply_settings(const Arguments& arguments, const git::Remote& source);

// Tokens of the GitHub App whose flags start with `prefix`.
std::shared_ptr<git::TokenIssuer> app_tokens(const Arguments& arguments, const std::string& prefix,
                                             std::map<std::string, std::string> permissions);

}  // namespace stackvend
