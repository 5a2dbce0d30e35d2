#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "render/base/time.hpp"
#include "render/input/fields/findings.hpp"
#include "render/model/observation.hpp"
#include "render/model/record.hpp"
#include "render/model/status.hpp"

namespace stackvend {

// What a request knows, in this pass, of one that it refers to.
struct Referred {
  Identity id;
  Gate gate;  // open while that one is accepted, Ready and not armed
  Memory memory;
  bool stands = false;  // it was accepted once, and is neither armed nor being removed
};

// What the rest of the fleet means for a request's token handovers.
struct TokenTerms {
  std::set<std::string> granted;  // token objects whose turn it is
  std::set<std::string> leaked;   // those to revoke as soon as a successor is published
  bool revokes_retired = false;
  bool armed = false;
  bool held = false;  // the request is refused, or its removal is held
  // By token: the oldest generation that a dependant refers to, and that dependant.
  std::map<std::string, std::pair<int, std::string>> oldest_users;
};

// What stackvend knows of a request that renders some object.
struct Owner {
  Identity request;
  std::string stack;  // the slug that it is or depends on
};

// All that a request may look at besides its own spec and the policy.
struct Surroundings {
  const Identity& id;
  const Record* record = nullptr;  // as last published
  const Observation& observed;
  Time now;
  std::vector<Referred> references;
  std::function<std::optional<Owner>(const ObjectKey&)> owner_of;
  std::size_t siblings = 0;  // other requests of this kind on the same stack
  TokenTerms tokens;
  Gate hold;  // on every child
  // These two are slow, and unset while only claims are learnt.
  std::function<Json(const ChildRecord&)> published_manifest;
  std::function<std::vector<const Memory*>()> neighbours;  // of the stack's other dependants, removed ones too
};

// A request renders its children into this. That is done twice in a pass: first with nothing observed and no manifest
// built, to learn what it claims, and then for real. So it must name every child that it wants, whatever the gates.
class Rendering {
 public:
  enum class Purpose { Claims, Manifests };

  struct Wanted {
    Child child;
    Gate gate;
    std::optional<Json> spec;  // none if it is withheld or held
  };
  // Keeps the request from being Ready, whatever its children say.
  struct Obstacle {
    bool is_failure = false;
    std::string reason;
    std::string message;
  };
  // An error that lets the children be published all the same.
  struct Violation {
    std::string code;
    std::string field;
    std::string message;
    std::string remedy;
  };
  struct Result {
    std::vector<Wanted> wanted;
    std::set<Claim> claims;
    std::set<Claim> implied;
    Memory memory;
    Details details;
    std::vector<Obstacle> obstacles;
    std::vector<Violation> violations;
    std::set<ResourceType> also_observed;
    std::optional<Time> wake_at;
  };

  Rendering(const Surroundings& surroundings, Findings& findings, Purpose purpose)
      : surroundings_(surroundings), findings_(findings), purpose_(purpose) {}

  const Surroundings& surroundings() const { return surroundings_; }
  // An error here refuses the request, for what only an observation can show.
  Findings& findings() { return findings_; }

  // `spec` is called only if the child is rendered in this pass.
  void want(const Child& child, const Gate& own_gate, const std::function<Json()>& spec);
  void claim(Claim claim) { result_.claims.insert(std::move(claim)); }

  // A claim that each request of the kind has had since before anyone could dispute it. It stays out of the ledger.
  void imply(Claim claim) { result_.implied.insert(std::move(claim)); }

  // Withdraws children that are wanted no more, a step at a time: each while `gate` is open and the earlier ones are
  // seen gone. Until then they keep their manifests. Returns what it waits for, or nothing once all are gone.
  std::optional<Blocker> retire(const std::vector<std::vector<Child>>& steps, const Gate& gate);
  bool gone(const Child& child) const;

  // As require_references, for the first of one kind.
  Gate require(std::string_view kind);
  // The gate on all that the request refers to. While it is closed the request is not Ready, whatever its children say.
  Gate require_references();
  // The first of this kind.
  const Referred& referred(std::string_view kind) const;
  // A dependant's stack, whose slug also names the ProviderConfig for what lies in it.
  const std::string& stack() const { return referred(kStackKind).id.name; }
  std::optional<std::string> stack_id() const { return referred(kStackKind).memory.find(kStackIdKey); }
  const std::string& name() const { return surroundings_.id.name; }

  Lookup look(const Child& child) const;
  // Another's object in the request's namespace.
  Lookup look_at(const ResourceType& type, const std::string& name);
  bool published(const Child& child) const;
  bool wants(const ChildRecord& child) const;
  // The child, rendered earlier, is live as rendered, and Ready and Synced at that generation.
  bool current(const Child& child) const;
  bool current(const Child& child, const Json& spec) const;
  // A following gate that is open while all of these are Ready.
  Gate when_ready(std::string name, const std::vector<const Child*>& children) const;

  // Memory lasts only while each pass sets it again.
  Memory& memory() { return result_.memory; }
  const Memory& remembered() const;
  void remember(const std::string& key, std::string value) { result_.memory.entries[key] = std::move(value); }
  std::optional<std::string> recall(const std::string& key) const { return remembered().find(key); }
  // Remembers again each entry whose key starts so, and returns them by the rest of their keys.
  std::map<std::string, std::string> keep_all(const std::string& prefix);
  // The observed value, or else the ledger's, or else one recovered from another object. Remembers the result.
  std::optional<std::string> known(const std::string& key, std::optional<std::string> observed,
                                   std::optional<std::string> recovered = std::nullopt);

  // Gives the child its own ID as its external name once that is known, so that a new object adopts what the old made.
  Child following_id(Child child, std::optional<std::string> recovered = std::nullopt);

  Details& details() { return result_.details; }
  // A status field of the kind's own.
  Json& show(const char* field) { return result_.details.shown[field]; }
  void not_ready(Obstacle obstacle) { result_.obstacles.push_back(std::move(obstacle)); }
  void violate(Violation violation) { result_.violations.push_back(std::move(violation)); }
  // What an operator should check while the provider cannot sync this child.
  void explain_failure(const Child& child, const std::string& advice);
  // Keeps the request from being Ready while the gate is closed.
  void require_open(const Gate& gate);
  // How much of a cap or budget the request uses. It goes into the ledger, so that a plan can show before and after.
  void note_use(const std::string& what, std::int64_t used, double limit);
  void wake_at(Time time) { result_.wake_at = std::min(time, result_.wake_at.value_or(time)); }

  Result take() { return std::move(result_); }

 private:
  const Surroundings& surroundings_;
  Findings& findings_;
  Purpose purpose_;
  Result result_;
};

}  // namespace stackvend
