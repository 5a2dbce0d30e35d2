#include <catch2/catch_test_macros.hpp>

#include "tests/web/fixture.hpp"

namespace stackvend::web::testing {
namespace {

using namespace std::chrono_literals;

struct Scrape : Fixture {
  Vitals vitals{.started_at = noon - 1h};

  // The value of the sample that starts so, after the prefix.
  std::optional<double> value(const std::string& series) {
    options.vitals = [this] { return vitals; };
    const std::string text = get("/metrics").body;
    const std::string start = "\nstackvend_" + series + " ";
    const std::size_t at = text.find(start);
    if (at == std::string::npos) return std::nullopt;
    return std::stod(text.substr(at + start.size()));
  }
};

std::string of(const std::string& name, const std::string& more = "") {
  return R"({request_namespace="vending",kind="GrafanaCloudStackRequest",name=")" + name + '"' + more + '}';
}

}  // namespace

TEST_CASE_METHOD(Scrape, "what never happened is as old as the process, and no age is negative") {
  CHECK(value("last_good_pass_age_seconds") == 3600);
  CHECK(!value("cluster_view_age_seconds"));
  vitals.has_cluster = true;
  CHECK(value("cluster_view_age_seconds") == 3600);
  vitals.cluster_seen_at = noon - 7s;
  vitals.last_good_pass = noon + 1min;
  CHECK(value("cluster_view_age_seconds") == 7);
  CHECK(value("last_good_pass_age_seconds") == 0);
}

TEST_CASE_METHOD(Scrape, "passes are a histogram and a count of failures") {
  vitals = {.passes = 5, .failed_passes = 2, .seconds_in_passes = 70.25, .passes_within = {1, 3}};
  CHECK(value(R"(pass_duration_seconds_bucket{le="0.025"})") == 3);
  CHECK(value(R"(pass_duration_seconds_bucket{le="+Inf"})") == 5);
  CHECK(value("pass_duration_seconds_count") == 5);
  CHECK(value("pass_duration_seconds_sum") == 70.25);
  CHECK(value("pass_failures_total") == 2);
}

TEST_CASE_METHOD(Scrape, "every phase and kind of drift is counted, also when it has none") {
  store.save_status({.holds = {"why"}, .requests = {row("a"), row("b"), row("c", "Refused")}}, noon - 90s);
  store.set_drift(store::DriftKind::Stray, std::vector<store::Drift>{{store::DriftKind::Stray, "lost"}}, noon);
  CHECK(value(R"(requests{phase="Ready"})") == 2);
  CHECK(value(R"(requests{phase="Degraded"})") == 0);
  CHECK(value(R"(drift_open{kind="stray"})") == 1);
  CHECK(value(R"(drift_open{kind="provider"})") == 0);
  CHECK(value("holds") == 1);
  CHECK(value("request_phase_age_seconds" + of("c", R"(,phase="Refused",reason="Reason")")) == 90);
  CHECK(!value("request_phase_age_seconds" + of("a", R"(,phase="Ready",reason="Reason")")));
}

TEST_CASE_METHOD(Scrape, "stages have an age and expiries a time, to the second") {
  store::RequestRow request = row("a");
  request.stage = "Armed";
  request.deadline = noon + 1s;
  request.tokens = {{"admin", noon + 2s}, {"unseen"}};
  store.save_status({.requests = {request}}, noon - 5min);
  CHECK(value("decommission_stage_age_seconds" + of("a", R"(,stage="Armed")")) == 300);
  CHECK(value("sandbox_expiry_timestamp_seconds" + of("a")) == 1895140801);
  CHECK(value("token_expiry_timestamp_seconds" + of("a", R"(,token="admin")")) == 1895140802);
  CHECK(!value("token_expiry_timestamp_seconds" + of("a", R"(,token="unseen")")));
}

TEST_CASE_METHOD(Scrape, "a label's value is escaped, and made valid UTF-8") {
  store::RequestRow request = row("a", "Refused");
  request.id.name = std::string("\"\\\né\xff") + '\0';
  store.save_status({.requests = {request}}, noon);
  const std::string name = R"(\"\\\né)" + std::string("\uFFFD\uFFFD");
  CHECK(value("request_phase_age_seconds" + of(name, R"(,phase="Refused",reason="Reason")")) == 0);
}

}  // namespace stackvend::web::testing
