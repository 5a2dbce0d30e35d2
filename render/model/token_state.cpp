#include "render/model/token_state.hpp"

namespace stackvend {
namespace {

constexpr std::string_view kStateOf = "state of token ";

TokenState decode(std::string name, const Json& json) {
  const auto time = [&](const char* key) { return parse_time(json.value(key, "")); };
  const auto span = [&](const char* key) { return std::chrono::seconds(json.at(key).get<std::int64_t>()); };
  return {json.at("kind"), std::move(name),     json.at("oldest"), json.at("serving"), json.at("newest"),
          time("started"), time("pushed"),      time("pushedBy"),  span("lifetime"),   span("window"),
          span("overlap"), json.at("mayStart"), time("lastsUntil")};
}

}  // namespace

std::optional<Time> reported_expiry(const Lookup& token) {
  for (const Fact fact : {Fact::Expiration, Fact::ExpiresAt})
    if (const std::optional<Time> reported = parse_time(token.fact(fact).value_or(""))) return reported;
  return std::nullopt;
}

std::optional<Time> TokenState::expiry_of(const Lookup& token, int generation) const {
  std::optional<Time> expiry = reported_expiry(token);
  if (!expiry && token.present() && token.object->created) expiry = *token.object->created + lifetime;
  return expiry && generation == newest ? std::max(expiry, lasts_until) : expiry;
}

std::string of_generation(const std::string& name, int generation) {
  return generation == 1 ? name : name + "-g" + std::to_string(generation);
}

std::string token_state_key(const std::string& name) { return std::string(kStateOf) + name; }

std::string encode_token_state(const TokenState& state) {
  Json json = {{"kind", state.kind},
               {"oldest", state.oldest},
               {"serving", state.serving},
               {"newest", state.newest},
               {"lifetime", state.lifetime.count()},
               {"window", state.window.count()},
               {"overlap", state.overlap.count()},
               {"mayStart", state.may_start}};
  if (state.started) json["started"] = format_time(*state.started);
  if (state.pushed) json["pushed"] = format_time(*state.pushed);
  if (state.pushed_by) json["pushedBy"] = format_time(*state.pushed_by);
  if (state.lasts_until) json["lastsUntil"] = format_time(*state.lasts_until);
  return json.dump();
}

std::map<std::string, TokenState> token_states(const Memory& memory) {
  std::map<std::string, TokenState> states;
  for (const auto& [key, value] : memory) {
    if (!key.starts_with(kStateOf)) continue;
    const std::string name = key.substr(kStateOf.size());
    states.emplace(name, decode(name, Json::parse(value)));
  }
  return states;
}

int serving_generation(const Memory& memory, const std::string& name) {
  const auto found = memory.find(token_state_key(name));
  return found == memory.end() ? 1 : decode(name, Json::parse(found->second)).serving;
}

}  // namespace stackvend
