#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gitsync/net/proxy.hpp"

namespace stackvend::cluster {

// A program that prints an ExecCredential.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  bool wants_cluster_info = false;
};

// Given in place, or as a file that is read at each use because it may be rotated.
struct Material {
  std::string text;
  std::filesystem::path file;

  bool given() const { return !text.empty() || !file.empty(); }
  // Empty if the file cannot be read.
  std::optional<std::string> read() const;
};

// Where an API server is, and how to prove who we are.
struct Connection {
  std::string source;          // for ClusterHealth
  std::filesystem::path file;  // the kubeconfig, and the context that was chosen from it
  std::string context;
  std::string server;               // the URL, with no slash at its end
  std::optional<net::Proxy> proxy;  // the environment's when not set
  Material authority;               // PEM; the usual ones when not given
  bool verify = true;

  Material token;
  Material certificate;
  Material key;
  std::optional<ExecPlugin> plugin;
};

// Both throw ClusterSettingsError. Without a context, it is the current one.
Connection read_kubeconfig(const std::filesystem::path& file, const std::string& context = "");
// Empty unless KUBERNETES_SERVICE_HOST is set and the service account's token is mounted.
std::optional<Connection> in_cluster_connection();

}  // namespace stackvend::cluster
