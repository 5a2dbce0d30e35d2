#include "daemon/cluster/view.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

namespace stackvend::cluster {
namespace {

const ResourceType stacks{"cloud", "v1", "Stack", "stacks"};

ObjectKey key(const std::string& name) { return {"cloud", "Stack", "team", name}; }

std::map<ObjectKey, ObservedObject> contents(const ObjectTable& table) {
  std::map<ObjectKey, ObservedObject> objects;
  table.for_each(
      [&](const PackedObject& object) { objects.emplace(key(std::string(object.place().second)), object.unpack()); });
  return objects;
}

}  // namespace

TEST_CASE("a snapshot is the same one until the view changes") {
  View view;
  view.identified("one");
  view.add(stacks);
  view.publish(stacks, "one", {});
  const auto first = view.snapshot();
  view.heard_from(stacks);
  CHECK(view.snapshot() == first);
  view.lose(stacks, "down");
  CHECK(view.snapshot() != first);
}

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
      REQUIRE(table.find(at)->unpack() == object);
      model[at] = object;
    }
    REQUIRE(table.size() == model.size());
    REQUIRE(contents(table) == model);
    REQUIRE(contents(copy) == model_copy);
    std::set<ObjectKey> differing, expected;
    table.for_each_difference(
        copy, [&](const PackedObject& object) { differing.insert(key(std::string(object.place().second))); });
    for (const auto& [one, other] :
         {std::tie(std::as_const(model), model_copy), std::tie(model_copy, std::as_const(model))})
      for (const auto& [at, object] : one)
        if (!other.contains(at) || other.at(at) != object) expected.insert(at);
    REQUIRE(differing == expected);
  }
}

TEST_CASE("a packed object comes back whole") {
  const ObservedObject full{.uid = std::string(300, 'u'),
                            .generation = std::int64_t{1} << 40U,
                            .created = Time(std::chrono::seconds(1'900'000'000)),
                            .terminating = true,
                            .labelled = true,
                            .finalizers = {"one", "", "\x01", "finalizer.managedresource.crossplane.io"},
                            .ready = {Truth::True, 1, "Available"},
                            .synced = {Truth::False, 2, "ReconcileError"},
                            .async = {Truth::Unknown, 3, ""},
                            .facts = {{Fact::Id, std::string("a\0b", 3)}, {Fact::Request, std::string(20'000, 'r')}},
                            .fingerprint = std::vector<std::uint32_t>(128, 0xFFFF'FFFF)};
  for (const ObservedObject& object : {full, ObservedObject()}) {
    const PackedObject packed({key("a"), object});
    CHECK(packed.place() == PackedObject::Place("team", "a"));
    CHECK(packed.labelled() == object.labelled);
    CHECK(packed.unpack() == object);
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

  const std::vector<ObjectKey> whole_kind{{.kind = "Stack"}};
  CHECK(view.snapshot()->changes_since(*listed) == whole_kind);
  CHECK(listed->changes_since(*view.snapshot()) == whole_kind);
  CHECK(changes == 3);
  CHECK_FALSE(view.health().healthy());
  CHECK(view.snapshot()->look(key("b")).presence == Presence::Unknown);
  CHECK(listed->look(key("a")).present());
  CHECK(listed->look(key("b")).absent());
  CHECK(listed->look({"other", "Stack", "team", "a"}).presence == Presence::Unknown);
}

}  // namespace stackvend::cluster
