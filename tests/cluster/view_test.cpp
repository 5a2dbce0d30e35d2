#include "daemon/cluster/view.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

namespace stackvend::cluster {
namespace {

const ResourceType stacks{"cloud", "v1", "Stack", "stacks"};

ObjectKey key(const std::string& name) { return {"cloud", "Stack", "team", name}; }

std::map<ObjectKey, ObservedObject> contents(const ObjectTable& table) {
  std::map<ObjectKey, ObservedObject> objects;
  table.for_each([&](const ObjectKey& at, const ObservedObject& object) { objects.emplace(at, object); });
  return objects;
}

}  // namespace

TEST_CASE("a table acts like a map, reports only real changes, and leaves its copies alone") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  ObjectTable table;
  std::map<ObjectKey, ObservedObject> model;
  for (int round = 0; round < 10; ++round) {
    const ObjectTable copy = table;
    const auto model_copy = model;
    for (int step = 0; step < 1000; ++step) {
      const ObjectKey at = key(std::to_string(random() % 1500));
      if (random() % 4 == 0) {
        REQUIRE(table.erase(at) == (model.erase(at) == 1));
        REQUIRE(table.find(at) == nullptr);
        continue;
      }
      const ObservedObject object{.generation = static_cast<int>(random() % 2)};
      REQUIRE(table.put({at, object}) == (!model.contains(at) || model.at(at) != object));
      REQUIRE(*table.find(at) == object);
      model[at] = object;
    }
    REQUIRE(table.size() == model.size());
    REQUIRE(contents(table) == model);
    REQUIRE(contents(copy) == model_copy);
  }
}

TEST_CASE("a snapshot knows a type only while its list is current, and never changes") {
  View view;
  int changes = 0;
  view.on_change([&] { ++changes; });
  view.add(stacks);
  view.identified("first");
  CHECK(view.snapshot()->look(key("a")).presence == Presence::Unknown);

  ObjectTable table;
  table.put({key("a"), {}});
  view.publish(stacks, "first", table);
  const auto listed = view.snapshot();
  view.heard_from(stacks);
  view.identified("first");
  CHECK(changes == 2);
  CHECK(view.health().healthy());

  SECTION("its watch is lost") { view.lose(stacks, "gone"); }
  SECTION("another cluster answers") { view.identified("second"); }

  CHECK(changes == 3);
  CHECK_FALSE(view.health().healthy());
  CHECK(view.snapshot()->look(key("b")).presence == Presence::Unknown);
  CHECK(listed->look(key("a")).present());
  CHECK(listed->look(key("b")).absent());
  CHECK(listed->look({"other", "Stack", "team", "a"}).presence == Presence::Unknown);
}

}  // namespace stackvend::cluster
