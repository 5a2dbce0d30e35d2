#include "render/kinds/stack/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

struct Endpoint {
  const char* signal;
  const char* field;
  const char* key;  // in the telemetry document and the ledger
  Fact fact;
};

// The user for OTLP is the stack's ID.
const std::vector<Endpoint>& endpoints() {
  const auto& stack = types::kStack;
  static const std::vector<Endpoint> all = {
      {"metrics", "url", "metrics_url", stack.prometheus_url},
      {"metrics", "remoteWriteUrl", "metrics_remote_write_url", stack.prometheus_write_endpoint},
      {"metrics", "userId", "metrics_user_id", stack.prometheus_user},
      {"logs", "url", "logs_url", stack.logs_url},
      {"logs", "userId", "logs_user_id", stack.logs_user},
      {"traces", "url", "traces_url", stack.traces_url},
      {"traces", "userId", "traces_user_id", stack.traces_user},
      {"otlp", "url", "otlp_url", stack.otlp_url},
      {"otlp", "userId", "otlp_user_id", Fact::Id}};
  return all;
}

}  // namespace

std::map<std::string, std::string> note_endpoints(const Child& stack, Rendering& out) {
  // While it is armed, an edit of the telemetry document would void the evidence of a review.
  const Lookup seen = out.surroundings().tokens.armed ? Lookup() : out.look(stack);
  std::map<std::string, std::string> known;
  for (const Endpoint& each : endpoints()) {
    const std::optional<std::string> reported = seen.fact(each.fact);
    // The provider gives 0 for a service that the stack lacks.
    if (auto value = out.known(each.key, reported == "0" ? std::nullopt : reported)) known[each.key] = *value;
  }
  return known;
}

Json remembered_endpoints(const Memory& memory) {
  Json json;
  for (const Endpoint& each : endpoints())
    if (const auto value = memory.find(each.key)) json[each.signal][each.field] = *value;
  return json;
}

}  // namespace stackvend
