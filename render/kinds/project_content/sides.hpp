#pragma once

#include <optional>

#include "render/kit/consumer/staging.hpp"

// status.projectContent
namespace stackvend::consumer {

enum class SideState { Waiting, Provisioning, Refused, Ready };

struct Sides {
  SideState project = SideState::Waiting;
  SideState central = SideState::Waiting;

  SideState& operator[](Side side) { return side == Side::Project ? project : central; }

  // As last published; nothing for a new request.
  static std::optional<Sides> recall(const Record* record);
  void remember(Rendering& out) const;
  void show(Json& details, bool ready, std::optional<Side> refused = std::nullopt) const;
};

// A held request keeps its side values, and is not ready. A new one has none to keep, and shows `cause` as Refused.
void show_held(const Record* record, Side cause, Json& details);

}  // namespace stackvend::consumer
