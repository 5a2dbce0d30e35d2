#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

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
  std::string source;  // for ClusterHealth
  std::string server;  // the whole URL
  bool tls = true;
  std::string host;
  int port = 443;
  std::string path_prefix;
  std::string authority;  // PEM; the host's roots when empty
  bool verify = true;

  Material token;
  Material certificate;
  Material key;
  std::optional<ExecPlugin> plugin;
};

// Both throw ClusterSettingsError.
Connection read_kubeconfig(const std::filesystem::path& file);
std::optional<Connection> in_cluster_connection();

std::optional<std::string> read_whole_file(const std::filesystem::path& file);

}  // namespace stackvend::cluster
