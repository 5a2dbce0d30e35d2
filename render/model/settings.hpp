#pragma once

#include <optional>
#include <set>
#include <string>

namespace stackvend {

struct RenderSettings {
  std::string api_group = "platform.example.org";
  std::string default_namespace = "grafana-vending";
  std::string source_branch = "main";
  // The UID of kube-system. Without one, a ledger keeps the cluster that it is bound to.
  std::optional<std::string> cluster;
  // Adopt these settings where they differ from the ledger's.
  bool rebind = false;
  // With `rebind`: the cluster is not the ledger's. A pass also finds that out from `cluster`.
  bool cluster_is_new = false;
  // Of a shard; empty means all.
  std::set<std::string> namespaces;

  bool serves(const std::string& namespace_) const { return namespaces.empty() || namespaces.contains(namespace_); }
};

// What a ledger belongs to.
struct Binding {
  std::string api_group;
  std::string default_namespace;
  std::string source_branch;
  std::optional<std::string> cluster;
  std::set<std::string> namespaces;

  bool operator==(const Binding&) const = default;
};

// Why a pass decided nothing at all.
struct Stop {
  enum class Cause { Rebind, NewerLedger, DamagedLedger } cause = Cause::Rebind;
  std::string message;
  std::string for_the_daemon;  // a further sentence, for those who can publish
};

}  // namespace stackvend
