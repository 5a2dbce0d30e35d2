#include <catch2/catch_test_macros.hpp>
#include <random>

#include "render/model/fingerprint.hpp"
#include "render/provider/object_parser.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

Json live_policy() {
  return Json::parse(R"({
    "apiVersion": "cloud.grafana.m.crossplane.io/v1alpha1", "kind": "AccessPolicy",
    "metadata": {"name": "a", "namespace": "n", "uid": "u", "generation": 3, "resourceVersion": "7",
      "creationTimestamp": "2030-01-01T00:00:00Z", "finalizers": ["f"],
      "labels": {"app.kubernetes.io/managed-by": "stackvend"},
      "annotations": {"crossplane.io/external-name": "eu:1", "stackvend/request": ""},
      "ownerReferences": [{"kind": "Other", "name": "other", "uid": "other"}]},
    "spec": {"managementPolicies": ["Create", "Observe"],
      "forProvider": {"realm": [{"type": "stack", "identifier": "12", "stackRef": null}, {"identifier": "13"}]}},
    "status": {"atProvider": {"id": 1.2e3, "deleteProtection": false, "smAccessToken": "SECRET", "x": {"url": "SECRET"}},
      "conditions": [
        {"message": "SECRET", "observedGeneration": 2, "reason": "Available", "status": "True", "type": "Ready"},
        {"type": "Synced", "status": "False", "reason": "token glsa_SECRET"},
        {"type": "LastAsyncOperation", "status": "False", "reason": "ApplyFailure"},
        {"type": "AsyncOperation", "status": "True", "reason": "Finished"}]}})");
}

std::optional<std::string> differs(const Json& rendered, const Json& live_spec) {
  Json live = live_policy();
  live["spec"] = live_spec;
  return first_difference(rendered, parse_object(live.dump()).value().object);
}

std::string difference_in(const char* rendered, const char* live) {
  return differs(Json::parse(rendered), Json::parse(live)).value_or("none");
}

Json list_of(const Json& items) {
  return {{"kind", "AccessPolicyList"}, {"metadata", {{"resourceVersion", "9"}, {"continue", "t"}}}, {"items", items}};
}

Json random_field(std::mt19937& random, int depth) {
  const auto choice = random() % (depth == 0 ? 4 : 7);
  if (choice == 0) return random() % 2 == 0;
  if (choice == 1) return static_cast<int>(random() % 100) - 50;
  if (choice == 2) return static_cast<double>(random() % 100) / 4;
  if (choice == 3) return std::to_string(random() % 100);
  Json value = choice == 4 ? Json::array() : Json::object();
  for (auto count = 1 + random() % 3; count > 0; --count)
    (value.is_array() ? value[value.size()] : value[std::string(1, "abcd"[random() % 4])]) =
        random_field(random, depth - 1);
  return value;
}

}  // namespace

TEST_CASE("an observed object keeps the named fields and nothing else") {
  const auto [key, object] = cut_down(live_policy()).value();
  CHECK(key == ObjectKey{"cloud.grafana.m.crossplane.io", "AccessPolicy", "n", "a"});
  CHECK(object.uid == "u");
  CHECK(object.generation == 3);
  CHECK(object.created == parse_time("2030-01-01T00:00:00Z"));
  CHECK((object.labelled && !object.terminating));
  CHECK(object.finalizers == std::vector<std::string>{"f"});
  CHECK(object.ready == Condition{Truth::True, 2, "Available"});
  CHECK(object.synced == Condition{Truth::False, 0, ""});
  CHECK(object.async == Condition{Truth::False, 0, "ApplyFailure"});
  CHECK(object.facts == decltype(object.facts){{Fact::Id, "1200"},
                                               {Fact::ExternalName, "eu:1"},
                                               {Fact::ManagementPolicies, "Create,Observe"},
                                               {Fact::RealmKeys, "identifier,stackRef,type"},
                                               {types::kAccessPolicy.realm_id, "12"},
                                               {types::kStack.delete_protection, "false"}});
}

TEST_CASE("a null deletion timestamp and an empty map of pushed secrets count as missing") {
  Json live = live_policy();
  live["metadata"]["deletionTimestamp"] = nullptr;
  live["status"]["syncedPushSecrets"] = Json::object();
  CHECK(cut_down(live)->object == cut_down(live_policy())->object);
  live["metadata"]["deletionTimestamp"] = "2030-01-02T00:00:00Z";
  live["status"]["syncedPushSecrets"]["store"] = Json::object();
  CHECK(cut_down(live)->object.terminating);
  CHECK(cut_down(live)->object.fact(Fact::SyncedPushSecrets) == "true");
}

TEST_CASE("lists, watch events and values are cut down alike") {
  const ObservedObject expected = cut_down(live_policy())->object;
  const ListPage page = parse_list(list_of({live_policy(), live_policy()}).dump()).value();
  CHECK(page.resource_version == "9");
  CHECK(page.continue_token == "t");
  REQUIRE(page.items.size() == 2);
  CHECK(page.items[1].object == expected);
  const WatchEvent event = parse_watch_event(Json{{"type", "DELETED"}, {"object", live_policy()}}.dump()).value();
  CHECK(event.type == WatchEvent::Type::Deleted);
  CHECK(event.resource_version == "7");
  CHECK(event.item.object == expected);
  CHECK(parse_watch_event(R"({"type":"ERROR","object":{"status":"Failure","code":410}})").value().code == 410);
  CHECK_FALSE(parse_watch_event(R"({"type":"ADDED","object":{"metadata":{"resourceVersion":"1"}}})"));
}

TEST_CASE("what is not a whole list never reads as a shorter one") {
  const std::string whole = list_of(Json::array({live_policy()})).dump();
  for (std::size_t length = 0; length < whole.size(); ++length) REQUIRE_FALSE(parse_list(whole.substr(0, length)));
  for (const char* items : {"null", "{}", "[null]", "[1]", "[{}]", "[[]]", R"([{"kind":"A","apiVersion":"v1"}])"})
    CHECK_FALSE(parse_list(list_of(Json::parse(items)).dump()));
  CHECK_FALSE(parse_list(R"({"kind":"Status","items":[]})"));
  CHECK_FALSE(parse_list(std::string(100000, '[')));
  CHECK(parse_list(list_of(Json::array()).dump()));
}

TEST_CASE("a live spec matches when it contains what was rendered") {
  CHECK(difference_in(R"({"a":[{"b":1}]})", R"({"a":[{"b":1.0,"c":2}],"d":3})") == "none");
  CHECK(difference_in(R"({"a":[],"b":{}})", "{}") == "none");
  CHECK(difference_in(R"({"forProvider":{"secure":{"k":1}}})", R"({"forProvider":{"secure":{"k":2}}})") == "none");
  CHECK(difference_in(R"({"a":[{"b":1}]})", R"({"a":[{"b":"1"}]})") == "spec.a[0].b");
  CHECK(difference_in(R"({"a":[1,2]})", R"({"a":[2,1]})") == "spec.a[0]");
  CHECK(difference_in(R"({"a":[1]})", R"({"a":[1,2]})") == "spec.a");
  CHECK(difference_in(R"({"a":[]})", R"({"a":[1]})") == "spec.a");
  CHECK(difference_in(R"({"a":false})", "{}") == "spec.a");
}

TEST_CASE("any spec matches itself and differs once one of its scalars changes") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  for (int round = 0; round < 200; ++round) {
    const Json spec{{"forProvider", random_field(random, 4)}};
    REQUIRE_FALSE(differs(spec, spec));
    const Json scalars = spec.flatten();
    Json changed = spec;
    changed[Json::json_pointer(std::next(scalars.begin(), static_cast<long>(random() % scalars.size())).key())] =
        "other";
    REQUIRE(differs(spec, changed));
  }
}

}  // namespace stackvend
