#pragma once

#include <string>
#include <string_view>

namespace stackvend {

// What a request is known by, wherever its file lies.
struct Identity {
  std::string kind;
  std::string namespace_;
  std::string name;

  auto operator<=>(const Identity&) const = default;
};

inline std::string to_string(const Identity& id) { return id.kind + " " + id.namespace_ + "/" + id.name; }

// The kind that the others are grouped around: in the output, in the removal limit, and in ownership.
inline constexpr std::string_view kStackKind = "GrafanaCloudStackRequest";

inline constexpr const char* kPolicyKind = "GrafanaVendingConfig";
// It is read as any other policy, and cannot be the only one.
inline constexpr const char* kAssistantPolicyKind = "GrafanaAssistantGovernanceConfig";
inline bool is_policy_kind(std::string_view kind) { return kind == kPolicyKind || kind == kAssistantPolicyKind; }

// A kind of object in the cluster. Every one that stackvend renders is namespaced.
struct ResourceType {
  std::string group;
  std::string version;
  std::string kind;
  std::string plural;

  std::string api_version() const { return group + "/" + version; }
  auto operator<=>(const ResourceType&) const = default;
};

struct ObjectKey {
  std::string group;
  std::string kind;
  std::string namespace_;
  std::string name;

  auto operator<=>(const ObjectKey&) const = default;
};

}  // namespace stackvend
