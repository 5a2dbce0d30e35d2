#include "tests/support/token_world.hpp"

namespace stackvend::test {

using namespace std::chrono_literals;

Strings TokenWorld::objects(std::string_view kind_suffix) const {
  Strings found;
  for (const auto& [key, object] : cluster.view().objects)
    if (key.kind.ends_with(kind_suffix) && !object.terminating) found.push_back(key.kind + "/" + key.name);
  return found;
}

void TokenWorld::tick(std::chrono::seconds time, bool argo_syncs, bool readers_refresh) {
  if (argo_syncs) cluster.sync(output, now);
  now += time;
  cluster.run_controllers(now);

  std::map<std::string, Token> by_secret;
  for (const std::string& name : objects("RotatingToken")) {
    const Json& live = cluster.live(name);
    const Json reported = live.value("/status/atProvider"_json_pointer, Json::object());
    const std::optional<Time> expiry = reported.contains("expiration") ? parse_go_time(reported.value("expiration", ""))
                                                                       : parse_time(reported.value("expiresAt", ""));
    if (!expiry) continue;
    by_secret[live.at("/spec/writeConnectionSecretToRef/name"_json_pointer)] = {name, *expiry};
    if (now >= *expiry - 168h) cluster.set_condition(name, "Synced", "False");
  }
  for (const std::string& name : objects("PushSecret")) {
    const Json& spec = cluster.live(name).at("spec");
    if (const auto token = by_secret.find(spec.at("/selector/secret/name"_json_pointer)); token != by_secret.end())
      store[spec.at("/data/0/match/remoteRef/remoteKey"_json_pointer)] = token->second;
  }
  for (const std::string& name : readers_refresh ? objects("ExternalSecret") : Strings()) {
    if (!cluster.live(name).contains("status")) continue;
    cluster.edit(name, [&](Json& live) { live["status"]["refreshTime"] = format_time(now); });
    for (const Json& value : cluster.live(name).at("spec").at("data"))
      if (const auto token = store.find(value.at("remoteRef").at("key")); token != store.end())
        read[name][token->first] = token->second;
  }
  publish();
}

void TokenWorld::finish_handovers() {
  for (int quiet = 0, ticks = 0; quiet < 3; quiet = handovers() > 0 ? 0 : quiet + 1) {
    if (++ticks > 200) throw std::logic_error("the handovers never end");
    tick(20min);
  }
}

int TokenWorld::handovers() const {
  int count = 0;
  for (const RequestStatus& request : last.requests)
    for (const auto& [token, handover] : request.details.handovers) count += handover.step == "Queued" ? 0 : 1;
  return count;
}

Strings TokenWorld::expired_in_store() const {
  Strings paths;
  for (const auto& [path, token] : store)
    if (now >= token.expiry) paths.push_back(path);
  return paths;
}

Strings TokenWorld::users_of_withdrawn() const {
  Strings users;
  const auto check = [&](const std::string& user, const Token& token) {
    if (manifest(token.object).is_null()) users.push_back(user);
  };
  for (const auto& [path, token] : store) check(path, token);
  for (const auto& [reader, tokens] : read)
    for (const auto& [path, token] : tokens) check(reader, token);
  for (const std::string& name : objects("Installation"))
    for (const auto& [field, value] : cluster.live(name).at("spec").at("forProvider").items()) {
      const auto writes_it = [&](const std::string& token) {
        const Json published = manifest(token);
        return !published.is_null() &&
               published.at("/spec/writeConnectionSecretToRef/name"_json_pointer) == value.at("name");
      };
      if (field.ends_with("SecretRef") && std::ranges::none_of(objects("RotatingToken"), writes_it))
        users.push_back(name);
    }
  return users;
}

}  // namespace stackvend::test
