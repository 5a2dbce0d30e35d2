#include <catch2/catch_test_macros.hpp>

#include "store/documents.hpp"
#include "tests/store/fixture.hpp"

namespace stackvend::store::testing {

using namespace std::chrono_literals;
using Commits = std::vector<SourceCommit>;

TEST_CASE_METHOD(Fixture, "a source commit reads back whole, and recording it again changes nothing") {
  const Commits commits{{.id = "a",
                         .author = "O'Neil",
                         .subject = "Add stacks; \"two\"",
                         .committed_at = noon - 1h,
                         .added = {stack("one"), stack("two")},
                         .changed = {stack("three")},
                         .removed = {stack("four")},
                         .policy_changed = true}};
  CHECK_FALSE(store.source_head());
  store.record_source_commits(commits, noon);
  store.record_source_commits(commits, noon + 1h);
  store.record_source_commits({}, noon + 2h);

  const auto stored = store.read().commits();
  REQUIRE(stored.size() == 1);
  CHECK(stored[0].commit == commits[0]);
  CHECK(stored[0].seen_at == noon);
  CHECK(store.source_head() == "a");
}

TEST_CASE_METHOD(Fixture, "a force-push back to a known commit marks it and makes it the head") {
  store.record_source_commits(Commits{{.id = "a"}, {.id = "b"}}, noon);
  store.record_source_commits(Commits{{.id = "a", .forced = true}}, noon);

  const auto stored = store.read().commits();
  REQUIRE(stored.size() == 2);
  CHECK_FALSE(stored[0].commit.forced);
  CHECK(stored[1].commit.forced);
  CHECK(store.source_head() == "a");
}

TEST_CASE_METHOD(Fixture, "an output commit carries the commits that its pass was the first to decide") {
  store.record_source_commits(Commits{{.id = "readme"}}, noon);
  store.mark_decided("readme");
  store.record_source_commits(Commits{{.id = "a"}, {.id = "b"}, {.id = "later"}}, noon);
  const OutputCommit first{"out1", "b", "Add one", noon, {{stack("one"), "Added", "8 children"}}};
  store.record_output_commit(first);
  store.record_output_commit(first);
  store.mark_decided("b");
  store.record_output_commit({.id = "out2", .source_commit = "b"});

  const auto stored = store.read().commits();
  REQUIRE(stored.size() == 4);
  CHECK_FALSE(stored[0].decided);
  CHECK(stored[1].output_commit == "out1");
  CHECK(stored[2].output_commit == "out1");
  CHECK(stored[3].decided);
  CHECK_FALSE(stored[3].output_commit);
  CHECK(store.read().output_commit("out1") == first);
  CHECK_FALSE(store.read().output_commit("out3"));
}

TEST_CASE_METHOD(Fixture, "commits can be narrowed to those of one request") {
  store.record_source_commits(Commits{{.id = "a", .added = {stack("one")}},
                                      {.id = "b", .added = {stack("two")}},
                                      {.id = "c", .removed = {stack("one")}}},
                              noon);
  const auto stored = store.read().commits({.request = stack("one")});
  REQUIRE(stored.size() == 2);
  CHECK(stored[0].commit.id == "c");
  CHECK(stored[1].commit.id == "a");
}

TEST_CASE_METHOD(Fixture, "a subject that is not UTF-8 still gives valid JSON") {
  store.record_source_commits(Commits{{.id = "a", .subject = "caf\xe9"}}, noon);
  const auto document = nlohmann::json::parse(to_text(as_json(store.read().commits().at(0))));
  CHECK(document.at("subject") == "caf\uFFFD");
}

TEST_CASE_METHOD(Fixture, "drift opens once, closes when it is gone, and opens anew when it returns") {
  const std::vector<Drift> edit{{DriftKind::Branch, "abc", "a foreign edit"}};
  const std::vector<Drift> failing{{DriftKind::Provider, "abc", "Synced=False", stack("one")}};
  store.set_drift(DriftKind::Provider, failing, noon);
  store.set_drift(DriftKind::Branch, edit, noon);
  store.set_drift(DriftKind::Branch, edit, noon + 1min);
  store.set_drift(DriftKind::Branch, {}, noon + 2min);
  store.set_drift(DriftKind::Branch, edit, noon + 3min);

  const auto all = store.read().drift();
  REQUIRE(all.size() == 3);
  CHECK(all[0].opened_at == noon + 3min);
  CHECK(all[1].drift == edit[0]);
  CHECK(all[1].opened_at == noon);
  CHECK(all[1].closed_at == noon + 2min);
  CHECK(all[2].drift == failing[0]);
  CHECK_FALSE(all[2].closed_at);
  CHECK(store.read().drift({.open = true}).size() == 2);
}

}  // namespace stackvend::store::testing
