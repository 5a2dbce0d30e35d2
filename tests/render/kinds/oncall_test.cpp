#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kOnCall = "GrafanaOnCall", kPager = kOnCall + "/shop", kTree = "GrafanaAlertingRouting";
const std::string kPoint = "ContactPoint/shop-contact-point-pager";

struct Paged : Shop {
  Paged() {
    ask(kOnCall, "shop",
        R"({responders: [{username: alice}], shiftStart: "2030-01-02T09:00:00", escalation: {finalStep: schedule, scheduleRef: {name: vended}}, route: {match: all}})");
  }
  void route() {
    ask(kTree, "shop", "{defaultContactPoint: pager, contactPoints: [{name: pager, onCallRef: {name: shop}}]}");
  }
  std::string id(const std::string& object) const {
    return cluster.live(object)["metadata"]["annotations"]["crossplane.io/external-name"];
  }
  std::string receiver() const { return text_at(shown(kPager), "/alertReceiver/integrationType"); }
  // The objects that leave the cluster until it settles, in that order.
  Strings pruned() {
    Strings names;
    cluster.on_prune = [&](const Json& live) { names.push_back(name_of(live)); };
    settle();
    cluster.on_prune = nullptr;
    return names;
  }
};

TEST_CASE_METHOD(Paged, "L9, L10, L11: a rotation grows as each ID is seen") {
  CHECK(growth(kPager) == Counts{1, 2, 3, 4, 6, 7});
  CHECK(status(kPager).phase == Phase::Ready);
  CHECK(policies("User/shop-oncall-user-872213e7") == yaml("['*']"));
  CHECK(for_provider("OnCallShift/shop-rotating-shift")["weekStart"] == "WE");
  CHECK(for_provider("OnCallShift/shop-rotating-shift")["start"] == "2030-01-02T09:00:00");
  CHECK(for_provider("Schedule.oncall/shop-schedule")["shifts"] ==
        Json::array({id("OnCallShift/shop-rotating-shift")}));
  CHECK(for_provider("Route/shop-catch-all-route") ==
        Json{{"integrationId", id("Integration/shop-inbound-email")},
             {"escalationChainId", id("EscalationChain/shop-escalation-chain")},
             {"routingType", "regex"},
             {"routingRegex", ".*"},
             {"position", 0}});
  CHECK(policies("Route/shop-catch-all-route") == kWithoutLateInitialization);
  CHECK(external_name("Route/shop-catch-all-route") == id("Route/shop-catch-all-route"));
  drop(kOnCall, "shop");
  settle();
  CHECK(status(kPager).left_behind.size() == 6);
}

TEST_CASE_METHOD(Paged, "L13: turns go by hash, one person each, and a change of them gets a warning") {
  settle();
  const std::string three = "{responders: [{username: alice}, {username: bob}, {username: carol}]}";
  CHECK(warnings_of(kOnCall, "shop", three) == Strings{"RotationChanged spec.responders"});
  ask(kOnCall, "shop", three);
  settle();
  CHECK(shown(kPager)["rotation"] == yaml("[carol, bob, alice]"));
  Json turns;
  for (const std::string hash : {"67088f12", "86c6a0d4", "872213e7"})
    turns.push_back(Json::array({id("User/shop-oncall-user-" + hash)}));
  CHECK(for_provider("OnCallShift/shop-rotating-shift")["rollingUsers"] == turns);
  CHECK(warnings_of(kOnCall, "shop", "{responders: [{username: bob}, {username: carol}, {username: alice}]}").empty());
}

TEST_CASE_METHOD(Paged, "an OnCall request is checked") {
  const auto [patch, error] = GENERATE(table<std::string, std::string>(
      {{"{shiftStart: '2030-01-02T09:00:00Z'}", "InvalidValue spec.shiftStart"},
       {"{shiftStart: '2030-02-30T09:00:00'}", "InvalidValue spec.shiftStart"},
       {"{route: {channelId: G123}}", "InvalidValue spec.route.channelId"},
       {"{route: {channelRef: {name: 'ops '}}}", "InvalidValue spec.route.channelRef.name"},
       {"{route: {channelId: C12, channelRef: {name: ops}}}", "InvalidValue spec.route.channelRef"},
       {"{responders: [{username: costarring}, {username: liquid}]}", "AlreadyOwned spec"}}));
  CHECK(errors_of(kOnCall, "shop", patch) == Strings{error});
}

TEST_CASE_METHOD(Paged, "L12: a channel is a literal, taken only from a current lookup, and must be confirmed") {
  ask(kOnCall, "shop", "{route: {channelRef: {name: ops}}}");
  settle();
  const Json slack = for_provider("Route/shop-catch-all-route")["slack"];
  CHECK(slack ==
        Json::array({{{"channelId", cluster.live("SlackChannel/shop-slack-channel")["status"]["atProvider"]["slackID"]},
                      {"enabled", true}}}));
  SECTION("a renamed lookup still shows its old ID") {
    ask(kOnCall, "shop", "{route: {channelRef: {name: other}}}");
    publish();
    CHECK(status(kPager).children.back().state == ChildState::Held);
  }
  SECTION("OnCall dropped it") {
    report("Route/shop-catch-all-route", "slack", Json::array());
    publish();
    CHECK(warnings() == Strings{"SlackNotConfirmed spec.route"});
    CHECK(status(kPager).reason == "ReceiverUnproven");
    CHECK(receiver() == "inbound_email");
  }
}

TEST_CASE_METHOD(Paged,
                 "L14: a missing or decorated mail address proves nothing, and the provider's version is named") {
  const Json address = GENERATE(Json(), Json("Pager <a@example.org>"));
  settle();
  report("Integration/shop-inbound-email", "inboundEmail", address);
  publish();
  CHECK_THAT(status(kPager).message, ContainsSubstring("v2.14.0"));
}

TEST_CASE_METHOD(Paged, "L7: a contact point refers to its integration, and the link is kept nowhere") {
  ask(kOnCall, "shop", "{integrationType: grafana_alerting}");
  route();
  settle();
  CHECK(
      for_provider(kPoint)["oncall"] ==
      yaml("[{oncallIntegrationRef: {name: shop-grafana-alerting, policy: {resolution: Required, resolve: Always}}}]"));
  CHECK_THAT(cluster.live("Integration/shop-grafana-alerting").dump(), ContainsSubstring("simulated-pager-key"));
  for (const auto& [key, object] : cluster.view().objects)
    for (const auto& [fact, text] : object.facts) CHECK_THAT(text, !ContainsSubstring("simulated-pager-key"));
  CHECK_FALSE(mentions("simulated-pager-key"));
  report("Integration/shop-grafana-alerting", "link", "https://user@oncall.invalid/a");
  publish();
  CHECK(status(kPager).reason == "ReceiverUnproven");
  CHECK(status(kTree + "/shop").phase == Phase::Ready);
}

TEST_CASE_METHOD(Paged, "L5: a contact point waits for its pager alone, and is held once that is removed") {
  const FileMap with_pager = files;
  drop(kOnCall, "shop");
  ask(kTree, "shop",
      R"({defaultContactPoint: pager, contactPoints: [{name: pager, onCallRef: {name: shop}}, {name: mail, email: {addresses: [a@example.org]}}],
      routes: [{name: a, contactPoint: mail, matchers: [{label: a, match: "=", value: b}]}]})");
  settle();
  CHECK(published(kTree + "/shop") == Strings{"contact-point-mail"});
  files.insert(with_pager.begin(), with_pager.end());
  settle();
  CHECK(for_provider(kPoint)["email"][0]["addresses"][0] == shown(kPager)["alertReceiver"]["address"]);
  const FileMap before = manifests();
  drop(kOnCall, "shop");
  settle();
  CHECK(manifests() == before);
  CHECK_THAT(status(kTree + "/shop").message, ContainsSubstring("missing or removed"));
}

TEST_CASE_METHOD(Paged, "another type is proven before the old route and then its integration go") {
  route();
  settle();
  const std::string old_integration = id("Integration/shop-inbound-email");
  ask(kOnCall, "shop", "{integrationType: grafana_alerting}");
  publish();
  step();
  CHECK(receiver() == "inbound_email");
  CHECK(shown(kPager)["switching"]["to"] == "grafana_alerting");

  SECTION("to the end, and back") {
    CHECK(pruned() == Strings{"Route/shop-catch-all-route", "Integration/shop-inbound-email"});
    CHECK(receiver() == "grafana_alerting");
    CHECK_FALSE(shown(kPager).contains("switching"));
    ask(kOnCall, "shop", "{integrationType: null}");
    publish();
    CHECK(external_name("Integration/shop-inbound-email") == old_integration);
  }
  SECTION("back while building") {
    cluster.sync(output, now);
    ask(kOnCall, "shop", "{integrationType: null}");
    CHECK(pruned() == Strings{"Route/shop-catch-all-route-grafana-alerting", "Integration/shop-grafana-alerting"});
    CHECK(receiver() == "inbound_email");
  }
  SECTION("back while retiring") {
    cluster.stuck = {"Route/shop-catch-all-route"};
    settle();
    ask(kOnCall, "shop", "{integrationType: null}");
    settle();
    CHECK(receiver() == "grafana_alerting");
    CHECK(manifest("Route/shop-catch-all-route").is_null());
    CHECK_FALSE(manifest("Integration/shop-inbound-email").is_null());
    cluster.stuck.clear();
    settle();
    CHECK(receiver() == "inbound_email");
    CHECK(status(kPager).phase == Phase::Ready);
  }
  SECTION("no step is taken while the stack is not Ready") {
    cluster.set_condition("Stack/shop", "Ready", "False");
    CHECK(pruned().empty());
  }
}

TEST_CASE_METHOD(Paged, "L8: a contact point that loses its oncall destination is made anew, under the same name") {
  ask(kOnCall, "shop", "{integrationType: grafana_alerting}");
  route();
  settle();
  ask(kTree, "shop", "{contactPoints: [{name: pager, email: {addresses: [a@example.org]}}]}");
  publish();
  CHECK(manifest(kPoint).is_null());
  CHECK(pruned() == Strings{kPoint});
  CHECK(for_provider(kPoint) == yaml("{name: shop-routing-pager, email: [{addresses: [a@example.org]}]}"));
  CHECK(external_name(kPoint) == "shop-routing-pager");
  CHECK(status(kTree + "/shop").left_behind.empty());
}

}  // namespace
}  // namespace stackvend::test
