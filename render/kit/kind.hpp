#pragma once

#include <functional>

#include "render/input/policy/policy.hpp"
#include "render/kit/rendering.hpp"
#include "render/lifecycle/arming.hpp"
#include "render/lifecycle/stages.hpp"

namespace stackvend {

// A request's validated spec. A kind sees it only as the struct that its fields are bound to.
class Spec {
 public:
  Spec(const Field& declared, const Json& json) : declared_(&declared), json_(&json) {}

  template <class T>
  T as() const {
    return declared_->decode<T>(*json_);
  }
  bool operator==(const Spec& other) const { return *json_ == *other.json_; }

 private:
  const Field* declared_;
  const Json* json_;
};

// An admitted request: any value with a member `void render(Rendering&) const`.
struct Renderer : std::function<void(Rendering&)> {
  Renderer() = default;
  template <class Request>
    requires requires(const Request& request, Rendering& out) { request.render(out); }
  Renderer(Request request) : function([request = std::move(request)](Rendering& out) { request.render(out); }) {}
};

// A request that another refers to, as admission knows it.
struct Referent {
  Identity id;
  std::optional<Spec> spec;            // as accepted; none while there is no such request
  const Findings* findings = nullptr;  // of its document in this commit, if it has one
};

// What admission may look at: Git and the ledger, never the cluster's state or the clock.
struct Admission {
  const Identity& id;
  Spec spec;                       // holds stand-ins where `findings` already has an error
  const Record* record = nullptr;  // these two as last accepted
  std::optional<Spec> accepted;
  std::vector<Referent> referents;
  const Policy& policy;
  Findings& findings;
  Json& details;  // status fields that Git alone decides, shown even if the request is refused
  // It is armed in this pass, or some live object may still permit Delete.
  bool may_delete = false;
  bool is_new = false;           // there is a ledger, and this pass would put it there
  const Node* labels = nullptr;  // its metadata.labels as written, or its ladder's

  // The first of this kind; an empty one if the field that names it is faulty.
  Referent referent(std::string_view kind) const {
    for (const Referent& each : referents)
      if (each.id.kind == kind) return each;
    return {};
  }
};

// For the commit that empties such a list, and so for its plan. Later on, what the provider reports decides.
inline void warn_of_emptied_list(const std::string& field, Findings& findings) {
  findings.warn("EmptyListIgnored", field, "the provider ignores an empty list, so this takes nothing away",
                "Remove what is left in Grafana by hand. The request is Degraded until then.");
}

// Likewise, for a child that the provider fills in from Grafana.
inline void warn_of_unset_field(const std::string& field, const std::string& member, Findings& findings) {
  findings.warn("UnsetIgnored", field, member + " is gone from here, and keeps its value in Grafana",
                "Give it the value that it should have.");
}

// For kinds that a platform authorization can arm.
struct DeletionRules {
  std::optional<DeletionIntent> (*intent)(const Spec&) = nullptr;
  std::string (*profile)(const Spec&) = nullptr;  // what an authorization must name
  Evidence (*evidence)(const Record& record, const Observation& observed) = nullptr;
  // One pass of Deleting, for a kind whose order is not that of the waves. Returns what it waits for.
  std::optional<std::string> (*step)(Record& record, const Observation& observed) = nullptr;
};

// What goes on working in Grafana after it has left the request.
struct Lingering {
  std::string what;
  bool is_active = true;
  std::string effect;  // such as "keeps firing"
  std::string remedy;

  // One that has the field `enabled`.
  static Lingering switchable(std::string what, bool enabled) {
    return {std::move(what), enabled, "stays enabled",
            "Set enabled: false, wait until that is applied, and then remove it."};
  }

  Diagnostic warning(Location where) const {
    return {std::move(where),
            Severity::Warning,
            "KeepsRunning",
            "spec",
            what + " leaves Git, and " + effect + " in Grafana",
            remedy};
  }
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
  std::string noun;  // in the messages of requests that refer to one; its name if empty
  Field spec;        // its description says what the kind is for
  std::vector<const PolicySection*> policy;
  // Reports every fault to `findings`. The result is used only if there is none.
  Renderer (*admit)(const Admission&) = nullptr;
  // Adds the status fields that the ledger and the cluster give, which hold for a refused or removed request too.
  void (*describe)(const Spec& accepted, const Record& record, const Observation& observed, Details& details) = nullptr;
  std::optional<DeletionRules> deletion;
  // For a kind that grants access. Under accessRemoval: Revoke, its children are deleted when they leave.
  Access (*access)(const Identity& id, const Spec& spec) = nullptr;
  std::vector<Lingering> (*lingering)(const Spec& spec) = nullptr;
  std::vector<Expansion> (*expand)(const Identity& id, const Spec& spec) = nullptr;
  int depth = 0;  // set by the registry: one more than that of any kind that it refers to
};

}  // namespace stackvend
