#include "render/model/observation.hpp"

#include <algorithm>

namespace stackvend {

std::optional<std::string> ObservedObject::fact(Fact wanted) const {
  const auto found = std::ranges::find(facts, wanted, &std::pair<Fact, std::string>::first);
  if (found == facts.end()) return std::nullopt;
  return found->second;
}

std::shared_ptr<const Observation> Observation::keep() const {
  return typeid(*this) == typeid(Observation) ? std::make_shared<Observation>() : nullptr;
}

std::optional<std::vector<ObjectKey>> Observation::changes_since(const Observation& kept) const {
  if (typeid(*this) != typeid(Observation) || typeid(kept) != typeid(Observation)) return std::nullopt;
  return std::vector<ObjectKey>();
}

std::optional<std::vector<ObjectKey>> CompleteObservation::changes_since(const Observation& kept) const {
  const auto* earlier = dynamic_cast<const CompleteObservation*>(&kept);
  if (!earlier) return std::nullopt;
  std::vector<ObjectKey> changed;
  for (const auto& [key, object] : objects)
    if (const Lookup was = earlier->look(key); !was.present() || *was.object != object) changed.push_back(key);
  for (const auto& [key, object] : earlier->objects)
    if (!objects.contains(key)) changed.push_back(key);
  return changed;
}

Lookup CompleteObservation::look(const ObjectKey& key) const {
  const auto found = objects.find(key);
  if (found == objects.end()) return {Presence::Absent};
  return Lookup::of(found->second);
}

void CompleteObservation::for_each_labelled(const Visitor& visit) const {
  for (const auto& [key, object] : objects)
    if (object.labelled) visit(key);
}

}  // namespace stackvend
