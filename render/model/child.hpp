#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/model/identity.hpp"

namespace stackvend {

// The order of removal. Workloads go first, while the request's own credentials are still there.
enum class Wave { Workload, Content, Credential, Account, Stack };

// Whether deleting the object in the cluster deletes what it stands for outside.
enum class Deletion {
  Never,
  Always,
  WhenArmed,
  InItsStep,  // only from the step of Deleting that releases it
};

// An object that a request wants in the cluster.
struct Child {
  std::string logical_name;
  const ResourceType* type = nullptr;
  std::string name;
  std::optional<std::string> external_name;
  Wave wave = Wave::Content;
  Deletion deletion = Deletion::Never;
  std::string secret;              // the Secret that it writes, which nobody else may
  std::string store_path;          // the secret-store document that it writes, likewise
  bool shares_store_path = false;  // the path is claimed by its stack instead
  bool observe_only = false;       // it makes nothing, so it leaves nothing behind
  bool may_be_unsynced = false;    // a failure that it reports is expected, and not the request's
  bool optional = false;           // its request can be Ready without it
  bool generated = false;          // another child makes it in the cluster, so it has no manifest
  std::string settled_field;       // a fixed field that changes only to spell out what the provider reports

  std::string refresh_for;  // of an ExternalSecret: it reads the store at once whenever this changes

  ObjectKey key(const std::string& in_namespace) const { return {type->group, type->kind, in_namespace, name}; }
};

inline std::string name_of(const Child& child) { return child.type->kind + " " + child.name; }

// What a closed gate waits for.
struct Blocker {
  std::string text;                   // to follow "waiting for "
  std::vector<std::string> children;  // those that it is about, as name_of gives them

  // `before` and `after` go around the child's name.
  static Blocker on(const std::string& before, const Child& child, const std::string& after = "") {
    return {before + name_of(child) + after, {name_of(child)}};
  }
};

// Gates are one-way: closing one never withdraws a child.
struct Gate {
  // What a closed gate does to a child that is already published.
  enum class Closed { KeepsFollowing, Holds };

  std::string name;                // empty for the gate that is always open
  std::optional<Blocker> blocker;  // none when it is open
  Closed closed = Closed::KeepsFollowing;

  // While closed, a child that is published or observed is still rendered with current values.
  static Gate following(std::string name, bool open, Blocker blocker) {
    return {std::move(name), open ? std::nullopt : std::optional(std::move(blocker))};
  }
  // While closed, a published child keeps its last manifest. For values that a child cannot be rendered without.
  static Gate holding(std::string name, bool open, Blocker blocker) {
    return following(std::move(name), open, std::move(blocker)).as_holding();
  }
  static Gate on_id(std::string name, const Child& of, bool known) {
    return known ? Gate{std::move(name), {}, Closed::Holds}
                 : holding(std::move(name), false, Blocker::on("the ID of ", of));
  }

  bool open() const { return !blocker; }
  bool holds() const { return !open() && closed == Closed::Holds; }
  Gate as_holding() const { return {name, blocker, Closed::Holds}; }
};

// Open when both are. It has the name of the second, and the blocker of the first that is closed.
inline Gate operator&&(const Gate& first, const Gate& second) {
  return {second.name, first.open() ? second.blocker : first.blocker,
          first.holds() || second.holds() ? Gate::Closed::Holds : Gate::Closed::KeepsFollowing};
}

}  // namespace stackvend
