#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/consumer/migration.hpp"

namespace stackvend::consumer {

// Which stack a child is for. All that a stack consumer has is Central.
enum class Side { Project, Central };

struct Fault {
  Side side = Side::Central;
  std::string code;
  std::string message;
  std::string remedy;
  bool holds = false;  // the children cannot be rendered; otherwise the kind decides
};

// One rendering of a request that builds on stacks which it only observes, and the faults that the cluster shows.
class Staging {
 public:
  // Records `identity`. Admission has seen to it that any change in it is accepted.
  Staging(Rendering& out, const Values& identity);

  Rendering& out() { return out_; }
  // From an accepted migration until every stage is rendered again. Meanwhile the IDs in live objects and in the
  // ledger may be those of the old target.
  bool migrating() const { return migrating_; }

  // As Rendering::look, but an object that is being deleted is absent.
  Lookup live(const Child& child) const;
  // Published or live, so that it must not be dropped.
  bool exists(const Child& child) const;

  // Keeps an ID as last published, until `Rendering::remember` replaces it or a migration starts.
  void carry_id(const std::string& key);

  enum class Compare { Whole, Identity };
  struct Match {
    std::optional<std::string> foreign;  // where it differs, if it is like nothing that was ever published
    bool lags = false;                   // it is an earlier rendering, and Argo CD has yet to apply the last
  };
  // Wants the child, with `spec` if the gate is open, and compares the live object with each rendering that Argo CD
  // may still have applied.
  Match want_checked(const Child& child, const Gate& gate, const std::function<Json()>& spec, Compare compare);

  // A child is the project's unless it is put on the central side, before it is wanted.
  void put_on_central_side(const Child& child) { central_.insert(child.logical_name); }
  Side side_of(const Child& child) const {
    return central_.contains(child.logical_name) ? Side::Central : Side::Project;
  }

  void report(Fault fault) { faults_.push_back(std::move(fault)); }
  const std::vector<Fault>& faults() const { return faults_; }

  // Ends a rendering whose last holding gate is `last`. Holds if that leaves a child unrendered that exists, unless
  // only the view of the cluster is lacking or a migration explains it.
  void finish(const Gate& last);
  // These are set by `finish`.
  const std::vector<Rendering::Wanted>& wanted() const { return wanted_; }
  bool sees_all() const { return sees_all_; }

 private:
  Rendering& out_;
  bool migrating_ = false;
  bool sees_all_ = false;
  std::vector<Fault> faults_;
  std::set<std::string> central_;
  std::vector<Rendering::Wanted> wanted_;
};

}  // namespace stackvend::consumer
