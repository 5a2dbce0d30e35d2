#include "daemon/history/pass_products.hpp"

#include <algorithm>

#include "store/documents.hpp"

namespace stackvend {
namespace {

using store::Reached;

Reached reached_if(bool condition) { return condition ? Reached::Yes : Reached::No; }

// What was last accepted stays in service.
store::Milestones<Reached> milestones_of_refused(const RequestStatus& request) {
  if (const auto& ladder = request.details.ladder) {
    const Reached ready = reached_if(std::ranges::all_of(ladder->rungs, &RungStatus::ready));
    return {Reached::No, Reached::Yes, ready, ready};
  }
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(request.children,
                               [&](const ChildStatus& child) { return child.published() && test(child); });
  };
  if (std::ranges::none_of(request.children, &ChildStatus::published)) return {};
  if (any([](const ChildStatus& child) { return child.health == ChildHealth::Unknown; }))
    return {Reached::No, Reached::Yes, Reached::Unknown, Reached::Unknown};
  return {Reached::No, Reached::Yes, reached_if(!any([](const ChildStatus& child) {
            return child.health == ChildHealth::NotApplied || child.differs_at;
          })),
          reached_if(!any([](const ChildStatus& child) { return child.health != ChildHealth::Ready; }) &&
                     std::ranges::none_of(request.children, &ChildStatus::gated))};
}

store::Milestones<Reached> milestones_of(const RequestStatus& request) {
  if (request.phase == Phase::Refused) return milestones_of_refused(request);
  if (request.phase == Phase::Removing || request.phase == Phase::Removed) return {};
  const bool unseen = request.delivery == Delivery::Unknown;
  return {.accepted = Reached::Yes,
          .published = reached_if(request.delivery != Delivery::Unpublished),
          .applied = unseen ? Reached::Unknown : reached_if(request.delivery == Delivery::Applied),
          .ready = unseen && request.phase != Phase::Degraded ? Reached::Unknown
                                                              : reached_if(request.phase == Phase::Ready)};
}

// A token that is unseen or has lost its status keeps the expiry that was last seen.
std::vector<store::Token> tokens_of(const RequestStatus& request) {
  std::vector<store::Token> tokens;
  const auto& handovers = request.details.handovers;
  for (const ChildStatus& child : request.children) {
    if (!child.is_token || !child.published()) continue;
    store::Token& token = tokens.emplace_back(child.logical_name, child.expires_at);
    if (const auto handover = handovers.find(child.logical_name); handover != handovers.end()) {
      token.handover_step = handover->second.step;
      token.handover_since = handover->second.since;
    }
  }
  return tokens;
}

}  // namespace

std::vector<store::RequestId> stored_ids(const std::vector<Identity>& ids) {
  std::vector<store::RequestId> converted;
  converted.reserve(ids.size());
  for (const Identity& id : ids) converted.push_back(stored_id(id));
  return converted;
}

store::RequestRow row_of(const RequestStatus& request) {
  return {.id = stored_id(request.id),
          .phase = std::string(to_string(request.phase)),
          .reason = request.reason,
          .message = request.message,
          .path = request.path,
          .document = store::document_of(as_json(request), awaited_children(request)),
          .spec_digest = request.spec_digest,
          .reached = milestones_of(request),
          .gate = request.phase == Phase::Refused ? "" : request.closed_gate,
          .stage = std::string(to_string(request.decommission.stage)),
          .deadline = request.details.expiry ? std::optional(request.details.expiry->deadline) : std::nullopt,
          .tokens = tokens_of(request),
          .unseen = request.unseen};
}

}  // namespace stackvend
