#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>

#include "tests/web/fixture.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::testing {

using Catch::Matchers::ContainsSubstring;
using namespace std::chrono_literals;

TEST_CASE_METHOD(Fixture, "markup shows as text wherever it comes from") {
  const std::string text = "<x-mark a=\"'&{{ title }}\">";
  const store::RequestId id{text, text, text};
  const Json diagnostic = {{"file", text},
                           {"line", 3},
                           {"code", text},
                           {"field", text},
                           {"message", text},
                           {"remedy", text},
                           {"related", {{{"file", text}, {"note", text}}}}};
  Json child;
  for (const char* key : {"logicalName", "kind", "name", "gate", "state", "health", "detail", "differsAt"}) {
    child[key] = text;
  }
  const Json document = {{"uid", Json::array({text})},
                         {"unit", text},
                         {"status", {{text, {{"nested", Json::array({text})}}}}},
                         {"decommission", {{"stage", text}}},
                         {"leftBehind", Json::array({text})},
                         {"diagnostics", Json::array({diagnostic})},
                         {"children", Json::array({child})}};
  options.repository = text;
  store.record_source_commits(std::vector<store::SourceCommit>{{text, text, text, noon, {id}}}, noon);
  store.record_output_commit({text, text, text});
  store.save_status(
      {text, text, text, text, {text}, {diagnostic.dump()}, {{id, text, text, text, text, document.dump()}}}, noon);
  store.save_git_health({store::HealthState::Failing, text}, noon);
  store.set_drift(store::DriftKind::Branch, std::vector<store::Drift>{{.subject = text, .detail = text}}, noon);

  for (const std::string& target :
       {std::string("/"), "/" + pages::request_link(id), "/?phase=" + percent_encode(text + "!")}) {
    const Response response = get(target);
    CHECK(response.status == 200);
    CHECK_THAT(response.body, ContainsSubstring("&lt;x-mark a=&quot;&apos;&amp;{{ title }}&quot;&gt;"));
    CHECK_THAT(response.body, !ContainsSubstring("<x-mark"));
    CHECK_THAT(response.headers.at("Content-Security-Policy"),
               ContainsSubstring("default-src 'none'") && !ContainsSubstring("unsafe"));
  }
}

TEST_CASE_METHOD(Fixture, "every page of the demo says that it is simulated, and no other does") {
  store.save_status({.requests = {row("one")}}, noon);
  for (const char* target : {"/", "/requests/vending/GrafanaCloudStackRequest/one", "/missing"}) {
    options.simulated = true;
    CHECK_THAT(get(target).body, ContainsSubstring("are simulated"));
    options.simulated = false;
    CHECK_THAT(get(target).body, ContainsSubstring("</html>") && !ContainsSubstring("simulated"));
  }
}

TEST_CASE_METHOD(Fixture, "an empty overview says why it is empty") {
  CHECK_THAT(get("/").body, ContainsSubstring("The first pass has not finished"));
  store.save_status({}, noon);
  CHECK_THAT(get("/").body, ContainsSubstring("There is no request yet"));
  CHECK_THAT(get("/?phase=Refused").body, ContainsSubstring("No request matches"));
}

TEST_CASE_METHOD(Fixture, "the overview puts refusals first and pages the rest") {
  store::Status status{.requests = {row("zzz", "Refused")}};
  for (int number = 0; number < 60; ++number) status.requests.push_back(row(std::format("s{:02}", number)));
  store.save_status(status, noon);

  const std::string first = get("/").body;
  CHECK(first.find(">zzz<") < first.find(">s00<"));
  CHECK_THAT(first, ContainsSubstring("1 to 50 of 61") && !ContainsSubstring(">s49<"));
  CHECK_THAT(get("/?page=7").body, ContainsSubstring("51 to 61 of 61") && ContainsSubstring(">s49<"));
  CHECK_THAT(get("/?phase=Ready").body, ContainsSubstring("?page=2&amp;phase=Ready") && ContainsSubstring("of 60"));
}

TEST_CASE_METHOD(Fixture, "a request's page gives the place of an error, the gates and the status") {
  store::RequestRow request = row("one", "Refused");
  request.document = R"({
    "status": {"tokenExpiries": [], "stack": {"id": "17"}},
    "diagnostics": [{"file": "enabled/a.yaml", "line": 7, "column": 3, "remedy": "Write region"}],
    "children": [{"gate": "", "state": "Held", "health": "Ready"},
                 {"gate": "StackReady", "state": "Withheld", "health": "Unknown", "detail": "waits for stack"}]})";
  store.save_status({.requests = {request}}, noon - 5min);

  const std::string body = get("/requests/vending/GrafanaCloudStackRequest/one").body;
  for (const char* expected : {"enabled/a.yaml:7:3", "Write region", "1 of 1 ready", "Gate: StackReady", "5 min ago",
                               "waits for stack", "stack.id", R"(href="./../../../assets/style.css")"}) {
    CHECK_THAT(body, ContainsSubstring(expected));
  }
  CHECK(get("/requests/vending/GrafanaCloudStackRequest/two").status == 404);
}

TEST_CASE_METHOD(Fixture, "a commit of many requests names twelve and counts the rest") {
  std::vector<store::SourceCommit> commits{{.id = "a"}};
  for (char name = 'a'; name <= 'm'; ++name) commits[0].added.push_back(stack({name}));
  store.record_source_commits(commits, noon);
  CHECK_THAT(get("/commits").body, ContainsSubstring(">l</a> <a href=\"./commits/a#requests\">and 1 more"));
}

TEST_CASE_METHOD(Fixture, "assets come from the binary, with their types") {
  CHECK(get("/assets/style.css").content_type.starts_with("text/css"));
  CHECK(get("/assets/refresh.js").content_type.starts_with("text/javascript"));
  CHECK(get("/assets/icon.svg").body.ends_with("</svg>\n"));
  CHECK(get("/assets/..%2Ftemplates%2Flayout.html").status == 404);
}

}  // namespace stackvend::web::testing
