#include <catch2/catch_test_macros.hpp>

#include "store/database.hpp"
#include "tests/store/fixture.hpp"

namespace stackvend::store::testing {
namespace {

using namespace std::chrono_literals;

const DecommissionEvent extended{.request = stack("alpha"),
                                 .uid = "u1",
                                 .time = noon,
                                 .output_commit = "o1",
                                 .source = {"s1", "Author", "author@example.org", "Extend"},
                                 .stack = {"7", "https://alpha.example.org", "audit"},
                                 .change = Extension{"2031-01-01T00:00:00Z", "2030-01-01T00:00:00Z", "team", "why"}};
const DecommissionEvent orphaned{
    .request = stack("beta"),
    .uid = "u2",
    .time = noon + 1h,
    .output_commit = "o2",
    .source = {"s2"},
    .change = StageChange{"Orphaning", "Orphaned", "Gone.", {"Stack beta", "a \"token\""}}};

std::vector<DecommissionEvent> events(const Store& store, const HistoryQuery& query = {}) {
  std::vector<DecommissionEvent> found;
  for (const StoredDecommissionEvent& row : store.read().decommission_events(query)) found.push_back(row.event);
  return found;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "decommission events come back whole, newest first, and filtered") {
  store.record_decommission_events(std::vector{extended, orphaned}, {"o2", noon + 1h});
  CHECK(events(store) == std::vector{orphaned, extended});
  CHECK(store.read().ledger_position() == LedgerPosition{"o2", noon + 1h});
  CHECK(events(store, {.requests = {"vending", "grafanacloudstackrequest", "alpha"}}) == std::vector{extended});
  CHECK(events(store, {.requests = {.namespace_ = "other"}}).empty());
  CHECK(events(store, {.since = noon + 1h}) == std::vector{orphaned});
  CHECK(events(store, {.until = noon + 1h}) == std::vector{extended});
  CHECK(events(store, {.limit = 1}) == std::vector{orphaned});
  CHECK(events(store, {.before = store.read().decommission_events().front().sequence}) == std::vector{extended});
}

TEST_CASE_METHOD(Fixture, "events whose position cannot be written are not kept") {
  Database(folder.database(), true)
      .execute("CREATE TRIGGER refuse BEFORE INSERT ON ledger_position BEGIN SELECT RAISE(ABORT, 'full'); END");
  CHECK_THROWS_AS(store.record_decommission_events(std::vector{extended}, {"o1", noon}), Failure);
  CHECK(events(store).empty());
}

}  // namespace stackvend::store::testing
