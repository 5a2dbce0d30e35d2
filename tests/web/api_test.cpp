#include <catch2/catch_test_macros.hpp>

#include "store/database.hpp"
#include "tests/web/fixture.hpp"

namespace stackvend::web::testing {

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

TEST_CASE_METHOD(Fixture, "nothing but the webhook accepts a write") {
  for (const char* method : {"POST", "PUT", "PATCH", "DELETE"}) {
    CHECK(send(method, "/api/v1/status").status == 405);
    CHECK(send(method, "/").headers.at("Allow") == "GET, HEAD");
  }
  CHECK(send("HEAD", "/").status == 200);
}

TEST_CASE_METHOD(Fixture, "with a token, all but the probes and the webhook ask for it") {
  options.api_token = "to:ken";
  options.webhook_secret = "hook";
  store.save_status({.requests = {row("one")}}, noon);
  for (const std::string path :
       {"/", "/assets/style.css", "/api/v1/status", "/api/v1/commits", "/requests/vending/GrafanaCloudStackRequest/one",
        "/api/v1/requests/vending/GrafanaCloudStackRequest/one"}) {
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

TEST_CASE_METHOD(Fixture, "an empty secret or token is refused at the start") {
  CHECK_THROWS_AS(Site(store, {.webhook_secret = ""}), std::invalid_argument);
  CHECK_THROWS_AS(Site(store, {.api_token = ""}), std::invalid_argument);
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
