#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/records.hpp"
#include "web/vitals.hpp"

namespace stackvend::web {

struct ManifestFile {
  std::string path;  // on the output branch
  std::string text;
};

// The callbacks run on the server's threads, several at once, and must return promptly.
struct Options {
  // Neither may be empty. Without a secret there is no webhook route; without a token all may read.
  std::optional<std::string> webhook_secret;
  std::optional<std::string> api_token;

  // Set where being on this machine is all the authorization: the one name that may stand in a Host header, besides
  // localhost and addresses. Any web page could read the status otherwise, by pointing its own name at loopback.
  std::optional<std::string> only_host;
  bool webhook_only = false;      // no route but the webhook and the probes
  bool simulated = false;         // every page says that the cluster is simulated
  std::string repository;         // shown on the pages, so it must hold no credential
  std::string output_repository;  // the same, of the output branch
  // The address of a commit's page, with {commit} for its ID. When empty, it is derived from the repository.
  std::string commit_url;
  std::string version;

  // An authenticated delivery arrived: fetch now.
  std::function<void()> on_webhook;
  // Why /readyz should answer 503, or nothing when it should answer 200. Anyone can read the text.
  // When not set, the daemon is ready once the store holds a status.
  std::function<std::optional<std::string>()> not_ready;
  // One line for the log about a refused delivery or a failed request. It holds no text that a client sent.
  std::function<void(const std::string& message)> on_problem;
  std::function<Vitals()> vitals = [] { return Vitals(); };
  // Those of the paths that an output commit holds; none if it cannot be read just now.
  std::function<std::vector<ManifestFile>(const std::string& commit, const std::vector<std::string>& paths)> manifests;

  std::function<store::Time()> clock = [] {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  };
};

}  // namespace stackvend::web
