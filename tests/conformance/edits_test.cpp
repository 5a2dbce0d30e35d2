// Every field of every kind, edited on a settled fleet. tests/provider checks the type table against the provider.
#include "render/provider/edits.hpp"

#include <catch2/catch_test_macros.hpp>

#include "render/base/text.hpp"
#include "tests/conformance/examples.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using Pointer = Json::json_pointer;
using Places = std::vector<std::pair<const Field*, Pointer>>;

// Of a list, the first element stands for all.
void collect_places(const Field& field, const Pointer& at, Places& found) {
  if (field.type == Field::Type::Forbidden) return;
  found.emplace_back(&field, at);
  for (const Field& member : field.members)
    collect_places(member, at / (field.type == Field::Type::Object ? member.name : "0"), found);
}

// Null takes the field away.
std::set<Json> other_values(const Field& field, const Json& value, const Json& spec) {
  std::set<Json> values = {nullptr};
  values.insert(field.choices.begin(), field.choices.end());
  if (field.type == Field::Type::Flag) values.insert({true, false});
  if (field.type == Field::Type::List) values.insert(Json::array());
  if (field.type == Field::Type::Time) values.insert("2040-01-01T00:00:00Z");
  if (field.type == Field::Type::Integer || field.type == Field::Type::Number)
    values.insert(value.is_number() ? value.get<int>() + 1 : 1);
  if (field.type == Field::Type::Text && field.choices.empty()) {
    values.insert(value.is_string() ? value.get<std::string>() + "2" : "222");
    // It may refer to another part of the request.
    const Json flat = spec.flatten();
    for (const auto& [pointer, leaf] : flat.items())
      if (pointer.ends_with("/name")) values.insert(leaf);
  }
  values.erase(value);
  return values;
}

Json edited(Json document, const Pointer& at, const Json& value) {
  if (value.is_null()) return document.patch({{{"op", "remove"}, {"path", at.to_string()}}});
  document[at] = value;
  return document;
}

void check_edit_of(const Json& live, const Json& manifest) {
  const std::string api_version = live["apiVersion"];
  const auto edit = fixed_edit({.group = split(api_version, '/').front(), .kind = live["kind"]},
                               {{"spec", live["spec"]}}, {{"spec", manifest["spec"]}});
  if (edit && live.value(Pointer("/status/atProvider/" + edit->field), Json("")) != edit->after)
    FAIL_CHECK(name_of(live) << ": " << edit->cause());
}

TEST_CASE("an edit of any field of any kind is refused, or changes no fixed field of a live child") {
  std::map<std::string, int> outcomes;
  for (const Example& each : examples()) {
    World settled;
    settled.cluster = prepared_cluster();
    settled.files = each.files();
    settled.settle();
    Places places;
    collect_places(each.kind->spec, Pointer("/spec"), places);
    for (const auto& [field, at] : places) {
      for (const Json& value : other_values(*field, each.document.value(at, Json()), each.document["spec"])) {
        INFO(each.entry << " " << at.to_string() << " = " << value);
        World world;
        world.compares_with_undivided = false;
        world.output = settled.output;
        world.cluster = settled.cluster;
        world.now = settled.now;
        world.cluster.on_edit = check_edit_of;
        world.files = each.files_with(edited(each.document, at, value));
        world.pass();
        const RequestStatus first = world.status(each.request());
        if (first.phase == Phase::Refused) {
          ++outcomes[first.reason];
          continue;
        }
        ++outcomes[std::ranges::count(first.children, kReplacedGate, &ChildStatus::gate) > 0 ? "replaced"
                                                                                             : "made in place"];
        world.settle();
        for (const ChildStatus& child : world.status(each.request()).children) CHECK(child.gate != kReplacedGate);
      }
    }
  }
  for (const char* outcome : {"FixedField", "Immutable", "replaced", "made in place"}) {
    INFO(outcome);
    CHECK(outcomes[outcome] > 0);
  }
}

}  // namespace
}  // namespace stackvend::test
