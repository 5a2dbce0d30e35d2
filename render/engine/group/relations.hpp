#pragma once

#include "render/engine/admission/absences.hpp"
#include "render/engine/status/report.hpp"

namespace stackvend {

// What the requests of a group mean to each other through their references and expansions, as each is decided.
class Relations {
 public:
  explicit Relations(const Observation& observed) : observed_(observed) {}

  // All that refer to a request are counted before that one is decided.
  void count_as_dependant(const Candidate& candidate);
  void count_as_dependant(const Absence& absence, const Record& now);
  const DependantsView& dependants_of(const Identity& id) const;

  // And each is entered before those that refer to it, or that it was expanded from, are rendered.
  void enter(const Decision& decision, const Report& report);
  std::vector<Referred> referred_by(const Candidate& candidate) const;
  // The troubles of the requests that it expands into.
  std::vector<Rendering::Obstacle> obstacles_of(const Identity& parent) const;
  bool has_unseen_member(const Identity& parent) const { return unseen_.contains(parent); }

 private:
  void count(const Identity& referred, const Identity& dependant, Dependants state);

  const Observation& observed_;
  std::map<Identity, DependantsView> dependants_;
  std::map<Identity, Referred> referred_;
  std::map<Identity, std::vector<Rendering::Obstacle>> obstacles_;
  std::set<Identity> unseen_;
};

}  // namespace stackvend
