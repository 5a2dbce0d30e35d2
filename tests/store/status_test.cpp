#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <format>
#include <thread>

#include "store/documents.hpp"
#include "tests/store/fixture.hpp"

namespace stackvend::store::testing {

using namespace std::chrono_literals;
using Json = nlohmann::json;

namespace {

std::string status_text(const Store& store) {
  std::string text;
  write_status_document(store.read(), store.read().summary(), {}, [&](std::string_view part) { text += part; });
  return text;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "before the first pass the status is empty, not an error") {
  const Json status = Json::parse(status_text(store));
  CHECK(status.at("source").at("commit").is_null());
  CHECK(status.at("decidedAt").is_null());
  CHECK(status.at("requests") == Json::array());
  CHECK(status.at("health").at("git").at("state") == "Unknown");
}

TEST_CASE_METHOD(Fixture, "the status document holds the last pass, with requests in order") {
  store.save_status({.holds = {"old", "older"}, .requests = {row("gone")}}, noon);
  store.save_status({.source_commit = "a",
                     .output_commit = "b",
                     .holds = {"held"},
                     .diagnostics = {R"({"code":"Stray"})"},
                     .requests = {{.id = stack("z"), .phase = "Ready", .document = "{ }"}, row("a", "Refused", "}")}},
                    noon);

  Json status = Json::parse(status_text(store));
  for (Json& request : status.at("requests")) CHECK(request.erase("milestones") == 1);
  CHECK(status.at("source").at("commit") == "a");
  CHECK(status.at("output").at("commit") == "b");
  CHECK(status.at("holds") == Json::array({"held"}));
  CHECK(status.at("diagnostics") == Json::parse(R"([{"code": "Stray"}])"));
  CHECK(status.at("phases") == Json::parse(R"({"Ready": 1, "Refused": 1})"));
  CHECK(status.at("requests") == Json::parse(R"([
    {"name": "a", "phase": "Refused", "message": "}", "phaseSince": "2030-01-20T12:00:00Z"},
    {"phaseSince": "2030-01-20T12:00:00Z"}])"));
}

TEST_CASE_METHOD(Fixture, "a request's phase is dated from its last change, not from its last message") {
  store.save_status({.requests = {row("a", "Progressing", "1 of 8")}}, noon);
  store.save_status({.requests = {row("a", "Progressing", "2 of 8")}}, noon + 1min);
  CHECK(store.read().request(stack("a"))->row == row("a", "Progressing", "2 of 8"));
  CHECK(store.read().request(stack("a"))->phase_since == noon);
  store.save_status({.requests = {row("a", "Ready")}}, noon + 2min);
  CHECK(store.read().request(stack("a"))->phase_since == noon + 2min);
}

TEST_CASE_METHOD(Fixture, "of 10,000 requests only the changed ones are written, also after a restart") {
  Status status;
  for (int number = 0; number < 10'000; ++number) status.requests.push_back(row(std::format("s{:05}", number)));
  CHECK(store.save_status(status, noon) == 10'000);

  Store restarted(folder.database());
  CHECK(restarted.save_status(status, noon) == 0);
  status.requests[5000] = row("s05000", "Refused");
  status.requests.pop_back();
  CHECK(restarted.save_status(status, noon) == 2);

  const auto page = store.read().requests({.order = RequestOrder::Attention, .limit = 2});
  REQUIRE(page.size() == 2);
  CHECK(page[0].row.id.name == "s05000");
  CHECK(page[1].row.id.name == "s00000");
  CHECK(store.read().requests({.phase = "Ready", .offset = 9'990}).size() == 8);
}

TEST_CASE_METHOD(Fixture, "a write that fails leaves the last status whole") {
  store.save_status({.source_commit = "a", .requests = {row("a")}}, noon);
  const std::string before = status_text(store);
  CHECK_THROWS_AS(
      store.save_status({.source_commit = "b", .requests = {row("b"), {.id = stack("c"), .document = "[]"}}}, noon),
      Failure);
  CHECK(status_text(store) == before);
  CHECK(store.save_status({}, noon) == 1);
}

TEST_CASE_METHOD(Fixture, "health keeps when it changed and when it was last good") {
  store.save_git_health({.state = HealthState::Ok, .last_ok_at = noon}, noon);
  store.save_git_health({HealthState::Failing, "timed out"}, noon + 1min);
  store.save_git_health({HealthState::Failing, "refused"}, noon + 2min);
  store.save_cluster_health({HealthState::NotConfigured}, noon);

  const Summary summary = store.read().summary();
  CHECK(summary.git.health == Health{HealthState::Failing, "refused", noon});
  CHECK(summary.git.since == noon + 1min);
  CHECK(summary.cluster.health.state == HealthState::NotConfigured);
}

TEST_CASE_METHOD(Fixture, "a snapshot neither holds up a write nor sees it") {
  store.save_status({.source_commit = "a"}, noon);
  const Snapshot snapshot = store.read();
  store.save_status({.source_commit = "b"}, noon);
  CHECK(snapshot.summary().source_commit == "a");
  CHECK(store.read().summary().source_commit == "b");
}

TEST_CASE_METHOD(Fixture, "more readers than connections each see whole passes while passes are written") {
  const auto save = [&](int pass) {
    const std::string id = std::to_string(pass);
    store.save_status({.source_commit = id, .requests = {row("a", "Ready", id), row("b", "Ready", id)}}, noon);
  };
  save(0);
  std::atomic<int> whole = 0;
  const auto read = [&] {
    for (int round = 0; round < 25; ++round) {
      const Snapshot snapshot = store.read();
      const std::string id = snapshot.summary().source_commit;
      std::this_thread::yield();
      for (const StoredRequest& request : snapshot.requests()) whole += request.row.message == id ? 1 : 0;
    }
  };
  std::vector<std::jthread> readers(20);
  for (std::jthread& reader : readers) reader = std::jthread(read);
  for (int pass = 1; pass <= 200; ++pass) save(pass);
  readers.clear();
  CHECK(whole == 20 * 25 * 2);
}

}  // namespace stackvend::store::testing
