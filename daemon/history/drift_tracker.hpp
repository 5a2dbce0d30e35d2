#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "render/engine/pass.hpp"
#include "store/store.hpp"

namespace stackvend {

// Keeps the store's unapplied, provider and stray drift up to date. An object that cannot be observed keeps whatever
// was last concluded about it. Nothing is written when nothing changed.
class DriftTracker {
 public:
  // The store must outlive it, and have no other writer of these kinds.
  DriftTracker(store::Store& store, std::chrono::seconds grace, RenderSettings settings);

  // All that it needs of a request's status.
  struct Children {
    Identity request;
    std::vector<std::uint64_t> owned;  // as hashes
    std::vector<ChildStatus> suspects;
  };
  // For any thread, between updates.
  Children children_of(const RequestStatus& request) const;

  // For a pass, the children of its requests, and the view that it decided on.
  void update(const PassResult& result, std::vector<Children> children, const Observation& observed, Time now);

  // When the next grace runs out.
  std::optional<Time> wake_at() const { return wake_at_; }
  // What must be observed for each stray object to be seen gone.
  const std::set<ResourceType>& stray_types() const { return stray_types_; }

 private:
  using Open = std::map<std::string, store::Drift>;  // by subject

  // True if any object has changed hands.
  bool take_in(const std::optional<std::vector<Identity>>& gone, std::vector<Children> children);
  bool is_suspect(const ChildStatus& child) const;
  void update_unapplied(Time now);
  void update_provider(Time now);
  void update_strays(const Observation& observed, Time now);
  void keep_if_open(store::DriftKind kind, const std::string& subject, Open& next);
  void save(store::DriftKind kind, Open next, Time now);
  void save_stray_types();

  store::Store& store_;
  std::chrono::seconds grace_;
  RenderSettings settings_;
  std::map<store::DriftKind, Open> open_;
  // A pass reports only what it decided again, so what matters of the rest is kept.
  std::map<Identity, std::vector<std::uint64_t>> owned_;  // hashes of the children
  std::map<Identity, std::vector<ChildStatus>> suspects_;
  std::vector<std::uint64_t> all_owned_;        // sorted
  std::shared_ptr<const Observation> scanned_;  // for strays
  store::Unapplied unapplied_;
  std::set<ResourceType> known_types_;
  std::set<ResourceType> stray_types_;
  std::optional<Time> wake_at_;
};

}  // namespace stackvend
