#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include "render/roster/roster.hpp"
#include "store/records.hpp"
#include "store/snapshot.hpp"

namespace stackvend::web {

// What only the running process knows. It changes too often to be stored, and starts anew with the process.
struct Vitals {
  static constexpr std::array kDurationBounds{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0};

  store::Time started_at;
  std::chrono::seconds poll{};
  // A pass here is one turn of the loop: fetch, decide, push and record.
  std::uint64_t passes = 0;  // the failed ones too
  std::uint64_t failed_passes = 0;
  double seconds_in_passes = 0;
  std::array<std::uint64_t, kDurationBounds.size()> passes_within{};  // each bound's count includes the lower ones
  std::optional<store::Time> last_good_pass;
  std::string failure;  // of the last pass; empty if it was good
  store::Time failing_since;
  bool has_cluster = false;
  // When the view was last known to be current for every type; empty if it never was.
  std::optional<store::Time> cluster_seen_at;
};

// The stored summary, corrected by a failure that the store could not take, as with a full disk.
inline store::Summary current_summary(const store::Snapshot& snapshot, const Vitals& vitals) {
  store::Summary summary = snapshot.summary();
  if (vitals.failure.empty() || summary.git.health.state == store::HealthState::Failing) return summary;
  summary.git = {{store::HealthState::Failing, vitals.failure, vitals.last_good_pass}, vitals.failing_since};
  summary.holds.push_back("This status is out of date, as the state directory cannot be written: " + vitals.failure);
  return summary;
}

struct ManifestFile {
  std::string path;  // on the output branch
  std::string text;
};

// Asked at each use, as it may be rotated. If it throws or is empty, the request is refused.
using Secret = std::function<std::string()>;

inline std::string value_of(const Secret& secret) {
  std::string value = secret();
  if (value.empty()) throw std::invalid_argument("a secret is empty");
  return value;
}

// The callbacks run on the server's threads, several at once, and must return promptly.
struct Options {
  // Without a secret there is no webhook route; without a token all may read.
  Secret webhook_secret;
  Secret api_token;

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
  // What the ledger of an output commit says.
  std::function<std::vector<roster::Stack>(const std::string& commit)> stacks;
  std::function<std::vector<roster::Claim>(const std::string& commit, const std::optional<Time>& at)> claims;

  std::function<store::Time()> clock = [] {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  };
};

struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
};

// The address cannot be listened on, or the certificate cannot be used.
class ListenFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stackvend::web
