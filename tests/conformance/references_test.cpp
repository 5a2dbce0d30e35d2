// What the engine derives for the kind in team_note.cpp, from its declarations alone.
#include <catch2/catch_test_macros.hpp>

#include "render/generate/documents.hpp"
#include "tests/conformance/examples.hpp"

namespace stackvend::test {
namespace {

struct Noted : World {
  Noted() {
    compares_with_undivided = true;  // which finds a missing link
    files = example("team-note").files();
  }
  const std::string team_file = example("team").path();
};

TEST_CASE_METHOD(Noted, "a request waits for the one that it refers to, and then its new type is read") {
  files.erase(team_file);
  settle();
  CHECK(status("welcome").phase == Phase::Waiting);
  CHECK(status("welcome").message.find("GrafanaTeamAccess request named exampleteam") != std::string::npos);

  files = example("team-note").files();
  publish();
  CHECK(manifest("Annotation/welcome-note").is_null());
  settle();
  CHECK(status("welcome").phase == Phase::Ready);
  CHECK(for_provider("Annotation/welcome-note") == yaml("{text: The team is on call, tags: [teams]}"));
  CHECK(shown("welcome")["writtenAt"] == "2030-01-01T00:00:00Z");
}

TEST_CASE_METHOD(Noted, "a request that is referred to leaves after its referrer") {
  settle();
  const FileMap before = manifests();
  files.erase(team_file);
  settle();
  CHECK(status("exampleteam").phase == Phase::Removing);
  CHECK(manifests() == before);

  Strings pruned;
  cluster.on_prune = [&](const Json& live) { pruned.push_back(live["kind"]); };
  files.erase(example("team-note").path());
  settle();
  REQUIRE(pruned.size() > 1);
  CHECK(pruned.front() == "Annotation");
  CHECK(manifest("Team/exampleteam-team").is_null());
}

TEST_CASE_METHOD(Noted, "a new kind and type are in the schema and the activation policy") {
  const std::vector<DocumentType> types = document_types(settings.api_group);
  CHECK(std::ranges::count(types, "GrafanaTeamNote", &DocumentType::kind) == 1);
  CHECK(activation_policy().find("- annotations.oss.grafana.m.crossplane.io\n") != std::string::npos);
}

}  // namespace
}  // namespace stackvend::test
