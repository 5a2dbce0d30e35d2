#include "daemon/sync/flood_guard.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace stackvend {
namespace {

Event about(const std::string& name) { return {.request = {"Kind", "team", name}}; }

TEST_CASE("a fleet that keeps coming up is no flood") {
  FloodGuard guard;
  for (int round = 0; round < 1000; ++round) CHECK_NOTHROW(guard.count("a", {about(std::to_string(round / 8))}));
}

TEST_CASE("one request that never rests is a flood, whatever else goes on") {
  FloodGuard guard;
  for (int round = 0; round < FloodGuard::kMostRounds; ++round)
    guard.count("a", {about("restless"), about(std::to_string(round))});
  CHECK_THROWS_WITH(guard.count("a", {about("restless")}), Catch::Matchers::ContainsSubstring("team/restless"));

  SECTION("each retry publishes once") {
    CHECK_NOTHROW(guard.count("a", {about("restless")}));
    CHECK_THROWS(guard.count("a", {about("restless")}));
  }
  SECTION("a new commit starts afresh") {
    for (int round = 0; round < 2; ++round) CHECK_NOTHROW(guard.count("b", {about("restless")}));
  }
}

}  // namespace
}  // namespace stackvend
