#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/input/fields/field.hpp"
#include "render/input/policy/policy.hpp"
#include "render/kit/rendering.hpp"
#include "render/lifecycle/stages.hpp"

namespace stackvend {

// A request that is decoded, with its part of the policy resolved.
class Request {
 public:
  virtual ~Request() = default;
  virtual void render(Rendering& out) const = 0;
};

// What admission may look at: Git and the ledger, never the cluster's state or the clock.
struct Admission {
  const Identity& id;
  const Json& spec;                // validated; holds stand-ins where `findings` already has an error
  const Record* record = nullptr;  // as last accepted
  const Json* stack = nullptr;     // for a dependant, the accepted spec of its stack, if there is one
  const Policy& policy;
  Findings& findings;
  Json& details;  // status fields that Git alone decides, shown even if the request is refused
  // It is armed in this pass, or some live object may still permit Delete.
  bool may_delete = false;
  const Findings* stack_findings = nullptr;  // of the stack's document in this commit, if it has one
};

// A request's own half of Review 1.
struct DeletionIntent {
  std::optional<Time> deadline;  // it does not arm before this
};

// For kinds that a platform authorization can arm.
struct DeletionRules {
  std::optional<DeletionIntent> (*intent)(const Json& spec) = nullptr;
  std::string (*profile)(const Json& spec) = nullptr;  // what an authorization must name
  Evidence (*evidence)(const Record& record, const Observation& observed) = nullptr;
  // One pass of Deleting, for a kind whose order is not that of the waves. Returns what it waits for.
  std::optional<std::string> (*step)(Record& record, const Observation& observed) = nullptr;
};

// A request that another stands for, in the same namespace.
struct Expansion {
  std::string kind;
  std::string name;
  Json spec;
  FieldMap fields;
};

struct Kind {
  std::string name;
  Field spec;  // its description says what the kind is for
  std::vector<const PolicySection*> policy;
  // Reports every fault to `findings`. The result is used only if there is none.
  std::unique_ptr<Request> (*admit)(const Admission&) = nullptr;
  // Adds the status fields that the ledger and the cluster give, which hold for a refused or removed request too.
  void (*describe)(const Record& record, const Observation& observed, Json& details) = nullptr;
  std::optional<DeletionRules> deletion;
  std::vector<Expansion> (*expand)(const Identity& id, const Json& spec) = nullptr;

  bool is_dependant() const { return spec.member("stackRef") != nullptr; }
};

inline constexpr std::string_view kStackKind = "GrafanaCloudStackRequest";
// What the stack keeps in its Memory for its dependants and its history.
inline constexpr const char* kStackIdKey = "stackId";
inline constexpr const char* kStackUrlKey = "stackUrl";
inline constexpr const char* kOutputPathKey = "outputSecretPath";

const std::vector<Kind>& kinds();
const Kind* find_kind(std::string_view name);

}  // namespace stackvend
