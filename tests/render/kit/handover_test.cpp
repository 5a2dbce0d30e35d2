#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/consumers.hpp"
#include "tests/support/token_world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

constexpr const char* kFirst = "StackServiceAccountRotatingToken/shop-admin";
constexpr const char* kSecond = "StackServiceAccountRotatingToken/shop-admin-g2";
constexpr auto kUntilDue = 720h - 168h;

struct Rotating : TokenWorld {
  Rotating() {
    policy("tokenRotation: {mode: Managed}");
    stack("shop", "baselineDashboards: {enabled: false}");
    settle();
    tick(1s);
  }

  Json handover() const {
    for (const Json all = shown("shop").at("tokenHandovers"); const auto& [token, state] : all.items())
      if (token.starts_with("stack-token")) return state;
    return {};
  }
  std::string awaited() const { return handover().at("awaits"); }
  Json pushed_secret() const {
    return manifest("PushSecret/shop-credentials").at("/spec/selector/secret/name"_json_pointer);
  }
  bool has(const char* object) const { return !manifest(object).is_null(); }
  // Without running the controllers again, so that an edit of the cluster stays.
  void wait(std::chrono::seconds time) {
    now += time;
    publish();
  }
  void add_k6() {
    policy(
        "k6LimitProfiles: [{usage: development, vuhMaxPerMonth: 100, vuMaxPerTest: 9, vuBrowserMaxPerTest: 2, "
        "durationMaxPerTest: 600, allowedLoadZones: [a]}]");
    request("GrafanaK6Project", "load",
            "{stackRef: {name: shop}, grafanaUser: someone, usage: development, allowedLoadZones: [a]}");
    settle();
  }
};

TEST_CASE_METHOD(Rotating, "a handover takes its steps in order, with a restart in each, three times over") {
  const Json path = manifest("PushSecret/shop-credentials").at("spec").at("data");
  std::string old_token = kFirst;
  for (int generation = 2; generation <= 4; ++generation) {
    const std::string token = std::format("{}-g{}", kFirst, generation);
    const auto restart_and_tick = [&](std::chrono::seconds time, bool readers = true) {
      cache = std::make_unique<Cache>();
      tick(time, true, readers);
    };
    const Time minted = now;
    restart_and_tick(168h);  // by when the last predecessor has expired
    REQUIRE(last.wake_at > minted + kUntilDue - 24h);
    restart_and_tick(*last.wake_at - now + 1h);
    CHECK((has(token.c_str()) && handover().at("step") == "Minting"));
    CHECK(pushed_secret() != std::format("shop-token-g{}", generation));
    while (handover().at("step") == "Minting") restart_and_tick(1min);
    CHECK(pushed_secret() == std::format("shop-token-g{}", generation));
    while (handover().at("step") == "Publishing") restart_and_tick(1min, false);
    CHECK(status("shop").phase == Phase::Ready);
    restart_and_tick(179min, false);
    CHECK_THAT(awaited(), ContainsSubstring("the overlap"));
    restart_and_tick(1min, false);
    CHECK(awaited() == "ExternalSecret shop-provider-credentials to refresh");
    CHECK(has(old_token.c_str()));
    finish_handovers();
    CHECK((!has(old_token.c_str()) && !cluster.has(old_token)));
    old_token = token;
  }
  CHECK(manifest("PushSecret/shop-credentials").at("spec").at("data") == path);
  CHECK(parse_time(shown("shop").at("tokenExpiries").at("administrator").get<std::string>()) > now + 700h);
  CHECK(status("shop").phase == Phase::Ready);
  CHECK(status("shop").left_behind.size() == 3);  // only the last predecessor of each token is still valid
}

TEST_CASE_METHOD(Rotating, "a successor that fails retires nothing") {
  tick(kUntilDue);
  cluster.sync(output, now);
  set_live(*this, kSecond, "/status", yaml("conditions: [{type: Synced, status: 'False'}]"));
  wait(100h);
  CHECK((has(kFirst) && pushed_secret() == "shop-token" && handover().at("step") == "Minting"));
  CHECK(status("shop").phase == Phase::Degraded);
}

TEST_CASE_METHOD(Rotating, "a Ready PushSecret whose last push is older than the new token has not published it") {
  tick(kUntilDue);
  while (pushed_secret() == "shop-token") tick(1min);
  cluster.sync(output, now);
  wait(100h);
  REQUIRE(cluster.view()
              .objects.at({"external-secrets.io", "PushSecret", "grafana-vending", "shop-credentials"})
              .ready.status == Truth::True);
  CHECK(awaited() == "PushSecret shop-credentials to push the new token");
  CHECK((has(kFirst) && status("shop").reason == "TokenNotPublished"));
}

TEST_CASE_METHOD(Rotating, "a blanked status starts nothing, and then the token's age counts") {
  cluster.edit(kFirst, [](Json& live) { live["status"].erase("atProvider"); });
  wait(kUntilDue - 1h);
  CHECK((!has(kSecond) && shown("shop").at("credentialHealth") == "Unknown"));
  wait(1h);
  CHECK(has(kSecond));
}

TEST_CASE_METHOD(Rotating,
                 "the nearest expiry goes first, a queued token closes no gate, and an expired one does not queue") {
  policy("tokenRotation: {maxConcurrent: 1}");
  set_live(*this, "AccessPolicyRotatingToken/shop-telemetry-publisher", "/status/atProvider/expiresAt",
           format_time(now + 710h));
  now += kUntilDue;
  cluster.set_condition(kFirst, "Synced", "False");
  publish();
  CHECK((handovers() == 1 && has("AccessPolicyRotatingToken/shop-telemetry-publisher-g2")));
  CHECK((handover().at("step") == "Queued" && shown("shop").at("credentialHealth") == "Healthy"));
  wait(168h);
  CHECK(handovers() == 3);
}

TEST_CASE_METHOD(Rotating, "the platform asks for one token now, once") {
  policy("tokenRotation: {rotateNow: [{namespace: grafana-vending, name: shop-admin}]}");
  publish();
  CHECK((handovers() == 1 && has(kSecond)));
  finish_handovers();
  CHECK((!has(kFirst) && has(kSecond) && !has("StackServiceAccountRotatingToken/shop-admin-g3")));
}

TEST_CASE_METHOD(Rotating, "turning it off finishes a handover and starts no other") {
  tick(kUntilDue);
  policy("tokenRotation: null");
  finish_handovers();
  tick(kUntilDue);
  CHECK((pushed_secret() == "shop-token-g2" && handovers() == 0 && status("shop").reason == "CredentialUnhealthy"));
}

TEST_CASE_METHOD(Rotating, "an armed stack starts no handover") {
  authorize("shop");
  stack("shop", "{baselineDashboards: {enabled: false}, lifecycle: {externalResources: Delete}}");
  wait(kUntilDue);
  tick(1h);
  CHECK(stage("shop") == "ClaimsCleared");
  CHECK(!has(kSecond));
}

TEST_CASE_METHOD(Rotating, "a stack that came back from Deleting rotates, though its old review still stands") {
  const std::string reviewed = "{baselineDashboards: {enabled: false}, lifecycle: {externalResources: Delete}}";
  authorize("shop");
  stack("shop", reviewed);
  settle();
  remove("shop");
  pass();
  REQUIRE(stage("shop") == "Deleting");
  stack("shop", reviewed);
  settle();
  tick(kUntilDue);
  finish_handovers();
  CHECK((stage("shop") == "None" && pushed_secret() == "shop-token-g2" && !has(kFirst)));
}

TEST_CASE_METHOD(Rotating, "arming covers every generation, and retires none") {
  tick(kUntilDue);
  authorize("shop");
  stack("shop", "{baselineDashboards: {enabled: false}, lifecycle: {externalResources: Delete}}");
  for (int hours = 0; hours < 12; ++hours) tick(1h);
  CHECK(awaited() == "the stack to be disarmed");
  for (const char* token : {kFirst, kSecond}) CHECK(for_provider(token).at("deleteOnDestroy") == true);
}

TEST_CASE_METHOD(Rotating, "an installation keeps the old Secret alive until it refers to the new one") {
  add_k6();
  const std::string good = files.at("enabled/load/request.yaml");
  files["enabled/load/request.yaml"] = "kind: [";
  tick(kUntilDue);
  for (int hours = 0; hours < 12; ++hours) tick(1h);
  CHECK_THAT(awaited(), ContainsSubstring("the installation of GrafanaK6Project/load"));
  files["enabled/load/request.yaml"] = good;
  publish();
  CHECK((has(kFirst) &&
         for_provider("Installation/load-installation").at("grafanaSaTokenSecretRef").at("name") == "shop-token-g2"));
  finish_handovers();
  CHECK(!has(kFirst));
  cluster.set_condition("Installation/load-installation", "Synced", "False");
  publish();
  CHECK_THAT(shown("load").at("bootstrapToken").get<std::string>(), ContainsSubstring("delete that object"));
}

TEST_CASE_METHOD(Rotating, "a clock that stays ahead mints one successor, and says so") {
  const auto ahead = GENERATE(kUntilDue + 24h, 24h * 400);
  for (int hour = 0; hour < 12; ++hour) {
    cluster.sync(output, now);
    cluster.run_controllers(now += 1h);
    now += ahead;
    publish();
    now -= ahead;
  }
  CHECK(has(kSecond));
  CHECK_FALSE(has("StackServiceAccountRotatingToken/shop-admin-g3"));
  CHECK(pushed_secret() == "shop-token-g2");
  CHECK(std::ranges::count(warnings(), "ClockDisagrees spec") == 3);
}

TEST_CASE_METHOD(Rotating, "a handover that a wrong clock began ends under the right one, and the next is on time") {
  for (int step = GENERATE(1, 2, 3, 4); step > 0; --step) {
    cluster.sync(output, now);
    cluster.run_controllers(now += 1min);
    wait(kUntilDue + 24h);
    now -= kUntilDue + 24h;
  }
  finish_handovers();
  CHECK((has(kSecond) && !has(kFirst) && warnings().empty()));
  tick(kUntilDue);
  CHECK(has("StackServiceAccountRotatingToken/shop-admin-g3"));
}

TEST_CASE_METHOD(Rotating, "the tokens of a request that is refused or held are handed over, and nothing else moves") {
  const FileMap sound = files, published = manifests();
  switch (GENERATE(0, 1, 2, 3)) {
    case 0:
      stack("shop", "{displayName: Other, typo: 1}");
      break;
    case 1:
      files["enabled/shop/request.yaml"] = "a: [";
      break;
    case 2:
      policy("allowedUsages: [production]");
      break;
    default:
      policy("removalLimit: 0");
      remove("shop");
  }
  for (int day = 0; day < 60; ++day) {
    tick(24h);
    REQUIRE(expired_in_store().empty());
  }
  CHECK(pushed_secret() == "shop-token-g3");
  for (const FileMap now_published = manifests(); const auto& [path, text] : published)
    if (path.find("/pushsecret-") == std::string::npos) CHECK(now_published.at(path) == text);

  const std::string successor = "StackServiceAccountRotatingToken/shop-admin-g3";
  const Json copied = manifest(successor);
  files = sound;
  publish();
  finish_handovers();
  CHECK(manifest(successor) == copied);
  CHECK((!has(kFirst) && !has(kSecond) && status("shop").phase == Phase::Ready));
}

TEST_CASE_METHOD(Rotating, "a lifetime that is too short for the overlap is refused") {
  policy("maximumTokenLifetime: 6h");
  publish();
  CHECK(errors() == Strings{"LifetimeTooShort spec"});
  policy("maximumTokenLifetime: 7h");
  publish();
  CHECK(errors().empty());
}

}  // namespace
}  // namespace stackvend::test
