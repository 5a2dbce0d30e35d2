#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <regex>
#include <set>

#include "store/database.hpp"
#include "tests/web/fixture.hpp"
#include "web/api/api.hpp"

namespace stackvend::web::testing {
namespace {

// One key of each item of a page.
std::string listed(const Response& response, const char* key) {
  const Json page = Json::parse(response.body);
  std::string values;
  for (const Json& item : page.at("items")) values += (values.empty() ? "" : " ") + item.at(key).get<std::string>();
  return values;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "the daemon is alive at once, and ready after a pass") {
  CHECK(get("/healthz").status == 200);
  CHECK(get("/readyz").status == 503);
  store.save_status({}, noon);
  CHECK(get("/readyz").status == 200);
  options.not_ready = [] { return "stopping"; };
  CHECK(get("/readyz").status == 503);
  CHECK(get("/readyz").body == "stopping\n");
}

TEST_CASE_METHOD(Fixture, "a request is found by its namespace, its kind in any case, and its name") {
  store.save_status({.requests = {row("one"), row("a/b c+")}}, noon);
  const std::string base = "/api/v1/requests/vending/";
  CHECK(Json::parse(get(base + "grafanacloudstackrequest/one").body) ==
        Json::parse(get("/api/v1/status").body).at("requests").at(1));
  CHECK(get(base + "GrafanaCloudStackRequest/a%2Fb%20c+").status == 200);
  CHECK(get(base + "GrafanaCloudStackRequest/ONE").status == 404);
  CHECK(get(base + "GrafanaCloudStackRequest/%").status == 404);
  CHECK(Json::parse(get(base).body).at("error").at("code") == "NotFound");
}

TEST_CASE_METHOD(Fixture, "the cursor walks every commit once, while more arrive") {
  using Commits = std::vector<store::SourceCommit>;
  store.record_source_commits(Commits{{.id = "a"}, {.id = "b"}, {.id = "c"}, {.id = "d"}}, noon);
  const Json first = Json::parse(get("/api/v1/commits?limit=2").body);
  store.record_source_commits(Commits{{.id = "e"}}, noon);
  const Json second = Json::parse(get("/api/v1/commits?limit=2&cursor=" + first.at("next").get<std::string>()).body);

  std::string seen;
  for (const Json& page : {first, second}) {
    for (const Json& item : page.at("items")) seen += item.at("commit").get<std::string>();
  }
  CHECK(seen == "dcba");
  CHECK(second.at("next").is_null());
  for (const std::string query : {"limit=0", "limit=501", "limit=", "limit=2x", "cursor=99999999999999999999"}) {
    CHECK(get("/api/v1/commits?" + query).status == 400);
  }
}

TEST_CASE_METHOD(Fixture, "the cursor walks every request once, while some come and go") {
  store.save_status({.requests = {row("a"), row("b.&é"), row("c"), row("d")}}, noon);
  const Json first = Json::parse(get("/api/v1/requests?limit=2").body);
  store.save_status({.requests = {row("c"), row("d")}}, noon);
  CHECK(first.at("items").at(1).at("name") == "b.&é");
  CHECK(listed(get("/api/v1/requests?cursor=" + first.at("next").get<std::string>()), "name") == "c d");
  for (const std::string cursor : {"7", "61.62", "61.62.6", "61.62.zz", "61.62.-1", "61.62.63.64"})
    CHECK(get("/api/v1/requests?cursor=" + cursor).status == 400);
}

TEST_CASE_METHOD(Fixture, "filters narrow the requests, and an empty one does not") {
  store::RequestRow other = row("c", "Refused");
  other.id = {"GrafanaTeamAccess", "teams", "c"};
  store.save_status({.requests = {row("a"), row("b", "Refused", "Unknown region"), other}}, noon);
  const auto names = [&](const std::string& query) { return listed(get("/api/v1/requests?" + query), "name"); };
  CHECK(names("phase=&kind=&q=&cursor=") == "a b c");
  CHECK(names("phase=Refused") == "b c");
  CHECK(names("phase=Refused&namespace=vending") == "b");
  CHECK(names("kind=grafanateamaccess") == "c");
  CHECK(names("name=a") == "a");
  CHECK(names("q=REGION+unknown") == "b");
}

TEST_CASE_METHOD(Fixture, "drift is filtered by kind, state, request and time") {
  using Drifts = std::vector<store::Drift>;
  using enum store::DriftKind;
  store.set_drift(Provider, Drifts{{Provider, "mended", "", stack("a")}}, noon);
  store.set_drift(Provider, Drifts{{Provider, "broken", "", stack("b")}}, noon + std::chrono::hours(1));
  store.set_drift(Stray, Drifts{{Stray, "lost"}}, noon + std::chrono::hours(3));
  const auto subjects = [&](const std::string& query) { return listed(get("/api/v1/drift?" + query), "subject"); };
  CHECK(subjects("") == "lost broken mended");
  CHECK(subjects("state=open") == "lost broken");
  CHECK(subjects("state=closed") == "mended");
  CHECK(subjects("kind=stray") == "lost");
  CHECK(subjects("requestKind=GrafanaCloudStackRequest&name=a") == "mended");
  CHECK(subjects("since=2030-01-20T14:00:00Z&until=2030-01-20T16:30:00%2B02:00") == "broken");
  const Json first = Json::parse(get("/api/v1/drift?limit=1").body);
  CHECK(subjects("cursor=" + first.at("next").get<std::string>()) == "broken mended");
}

TEST_CASE_METHOD(Fixture, "a mistyped filter is refused with what is allowed") {
  const auto refusal = [&](const char* target) {
    const Response response = get(target);
    CHECK(response.status == 400);
    return Json::parse(response.body).at("error").at("message").get<std::string>();
  };
  CHECK(refusal("/api/v1/requests?phse=Ready").find("It takes: phase, namespace") != std::string::npos);
  CHECK(refusal("/api/v1/requests?phase=redy").find("Progressing, Ready") != std::string::npos);
  CHECK(refusal("/api/v1/drift?kind=Stack").find("unapplied, provider") != std::string::npos);
  CHECK(refusal("/api/v1/commits?since=yesterday").find("2030-01-20T00:00:00Z") != std::string::npos);
}

TEST_CASE_METHOD(Fixture, "an ETag holds until the body changes") {
  options.api_token = [] { return "token"; };
  const auto ask = [&](const std::string& held, const char* authorization = "Bearer token") {
    return get("/api/v1/requests", {{"if-none-match", held}, {"authorization", authorization}});
  };
  store.save_status({.requests = {row("one")}}, noon);
  const std::string tag = ask("").headers.at("ETag");
  store.save_status({.requests = {row("one")}}, noon + std::chrono::hours(1));
  for (const std::string& held : {tag, tag.substr(2), R"("other", )" + tag, std::string("*")}) {
    const Response response = ask(held);
    CHECK(response.status == 304);
    CHECK(response.body.empty());
    CHECK(response.headers.at("ETag") == tag);
    CHECK(response.headers.at("Cache-Control") == "private, no-cache");
  }
  CHECK(ask(tag, "").status == 401);
  store.save_status({.requests = {row("one", "Degraded")}}, noon);
  CHECK(ask(tag).status == 200);

  options.api_token = nullptr;
  const Response missing = get("/api/v1/requests/a/b/c", {{"if-none-match", "*"}});
  CHECK(missing.status == 404);
  CHECK(missing.headers.at("Cache-Control") == "no-store");
}

TEST_CASE("the OpenAPI file describes every route") {
  std::ifstream file(STACKVEND_SOURCE_DIR "/web/api/description/openapi.yaml");
  std::set<std::string> described;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("  /"))
      described.insert(std::regex_replace(line.substr(2, line.size() - 3), std::regex(R"(\{\w+\})"), "*"));
  }
  std::set<std::string> served{"/webhook"};
  for (const Route& route : api::routes()) served.emplace(route.pattern);
  CHECK(described == served);
}

TEST_CASE_METHOD(Fixture, "nothing but the webhook accepts a write") {
  for (const char* method : {"POST", "PUT", "PATCH", "DELETE"}) {
    CHECK(send(method, "/api/v1/status").status == 405);
    CHECK(send(method, "/").headers.at("Allow") == "GET, HEAD");
  }
  CHECK(send("HEAD", "/").status == 200);
}

TEST_CASE_METHOD(Fixture, "with a token, all but the probes and the webhook ask for it") {
  options.api_token = [] { return "to:ken"; };
  options.webhook_secret = [] { return "hook"; };
  store.save_status({.requests = {row("one")}}, noon);
  for (const std::string path :
       {"/", "/assets/style.css", "/api/v1/status", "/api/v1/commits", "/metrics",
        "/requests/vending/GrafanaCloudStackRequest/one", "/api/v1/requests/vending/GrafanaCloudStackRequest/one"}) {
    CAPTURE(path);
    CHECK(get(path).headers.at("WWW-Authenticate").starts_with("Basic"));
    for (const char* wrong : {"", "Bearer", "Bearer ", "Bearer to:ke", "Bearer to:kenn", "Bearer hook", "to:ken",
                              "Basic dG86a2Vu", "Basic ====", "Basic !"}) {
      CHECK(get(path, {{"authorization", wrong}}).status == 401);
    }
    // The last two are "me:to:ken" and ":to:ken".
    for (const char* right : {"Bearer to:ken", "bearer  to:ken", "Basic bWU6dG86a2Vu", "basic OnRvOmtlbg=="}) {
      CHECK(get(path, {{"authorization", right}}).status == 200);
    }
  }
  CHECK(get("/no/such/page").status == 401);
  CHECK(get("/healthz").status == 200);
  CHECK(get("/readyz").status == 200);
  CHECK(send("POST", "/webhook", {{"x-gitlab-token", "hook"}}).status == 202);
  CHECK(send("POST", "/webhook", {{"authorization", "Basic bWU6dG86a2Vu"}}).status == 401);
}

TEST_CASE_METHOD(Fixture, "an empty secret or token lets nobody in") {
  options.api_token = options.webhook_secret = [] { return ""; };
  CHECK(get("/api/v1/requests", {{"authorization", "Bearer "}}).status == 500);
  CHECK(send("POST", "/webhook", {{"x-gitlab-token", ""}}).status == 500);
  CHECK(get("/healthz").status == 200);
}

TEST_CASE_METHOD(Fixture, "a failing store gives 500, with the cause in the log only") {
  std::string logged;
  options.on_problem = [&](const std::string& line) { logged = line; };
  store::Database(folder.database(), true).execute("DROP TABLE notices");
  const Response response = get("/api/v1/status");
  CHECK(response.status == 500);
  CHECK(response.body.find("notices") == std::string::npos);
  CHECK(logged.find("notices") != std::string::npos);
}

}  // namespace stackvend::web::testing
