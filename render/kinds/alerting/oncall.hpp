#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "render/kit/stack.hpp"

namespace stackvend::alerting {

inline constexpr const char* kOnCallKind = "GrafanaOnCall";

enum class Intake { Email, Alerting };
// These words are OnCall's, and part of the ledger's format.
inline constexpr std::array kIntakes = {"inbound_email", "grafana_alerting"};

// The last integration that was proven to page. It outlasts an edit or an outage.
struct Receiver {
  Intake type = Intake::Email;
  std::string integration_id;
  std::string target;  // a mail address, or the name of the Integration object

  static std::optional<Receiver> in(const Memory& memory);
  void store(Memory& memory) const;
};

struct Responder {
  std::string username;
};

struct OnCall {
  std::vector<Responder> responders;
  std::string shift_start;
  std::optional<std::string> channel_id;
  std::optional<std::string> channel_name;
  Intake intake = Intake::Email;

  // Usernames in the order of their turns, which is that of their hashes.
  std::vector<std::string> rotation() const;
  void render(Rendering& out) const;
};

inline constexpr const char* kSlackIdPattern = "^(C[A-Z0-9]{2,}|[GD][A-Z0-9]{8,})$";

}  // namespace stackvend::alerting
