#include "tests/support/pass_log.hpp"

#include <cstdlib>
#include <fstream>
#include <mutex>

namespace stackvend::test {

Json whole(const Plan& plan) {
  Json json = Json::array();
  for (const PlannedChange& change : plan.changes) {
    Json& entry = json.emplace_back(Json::array({change.effect, change.summary, change.details}));
    for (const Subject& request : change.requests) entry.push_back(to_string(request.id));
    for (const auto& [object, field, before, after] : change.differences)
      entry.push_back({object, field, before.value_or("(none)"), after.value_or("(none)")});
  }
  for (const Diagnostic& diagnostic : plan.diagnostics) json.push_back(to_string(diagnostic));
  json.push_back(plan.holds);
  return json;
}

Json whole(const PassResult& result) {
  Json json = {{"holds", result.holds}, {"wake", result.wake_at ? format_time(*result.wake_at) : ""}};
  for (const auto& [path, content] : result.changes) json["changes"][path] = content ? Json(*content) : Json();
  for (const RequestStatus& status : result.requests) json["requests"][to_string(status.id)] = as_json(status);
  for (const Diagnostic& diagnostic : result.diagnostics) json["diagnostics"].push_back(to_string(diagnostic));
  for (const Diagnostic& diagnostic : result.unowned) json["unowned"].push_back(to_string(diagnostic));
  for (const Event& event : result.events) json["events"].push_back(to_string(event.request) + ": " + event.summary);
  for (const ResourceType& type : result.types_in_use) json["types"].push_back(type.plural + "." + type.group);
  return json;
}

void log_pass(PassInput input, const PassResult& result, const Tree* published_source) {
  static const char* const file = std::getenv("STACKVEND_PASS_LOG");
  if (!file) return;
  input.cache = nullptr;
  Json line = whole(result);
  line["plan"] = whole(make_plan(input, published_source));
  const std::string text = line.dump(-1, ' ', false, Json::error_handler_t::replace);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::ofstream(file, std::ios::app) << text << '\n';
}

}  // namespace stackvend::test
