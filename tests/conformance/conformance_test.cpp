// What holds for every kind. A new one is covered as soon as it has an entry in examples/catalog/.
#include <absl/strings/ascii.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "render/input/yaml/text_forms.hpp"
#include "render/kinds/registry.hpp"
#include "render/provider/outside_type.hpp"
#include "tests/conformance/examples.hpp"

namespace stackvend::test {
namespace {

struct Running : World {
  explicit Running(const Example& example) {
    cluster = prepared_cluster();
    files = example.files();
    settle();
  }
};

// A refusal names the file, the line and a remedy.
bool is_explained(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& each) {
    return each.severity == Severity::Error && !each.where.file.empty() && each.where.line > 0 && !each.remedy.empty();
  });
}

TEST_CASE("every kind has a catalog entry") {
  const std::vector<Example>& all = examples();
  for (const Kind& kind : kinds()) {
    INFO(kind.name);
    CHECK(std::ranges::count(all, &kind, &Example::kind) > 0);
  }
}

TEST_CASE("every catalog entry becomes Ready, with the same output each time and without the cache") {
  const Example& each = GENERATE(from_range(examples()));
  INFO(each.entry);
  Running first(each);
  CHECK(first.errors().empty());
  INFO(first.status(each.request()).message);
  CHECK(first.status(each.request()).phase == Phase::Ready);
  CHECK(first.output.files() == Running(each).output.files());
  first.cache = std::make_unique<Cache>();
  CHECK_FALSE(first.pass());
}

TEST_CASE("every kind's removal ends, leaves the others as they were, and deletes no stack") {
  const Example& each = GENERATE(from_range(examples()));
  INFO(each.entry);
  World without;
  without.files = each.others;
  without.settle();

  Running world(each);
  REQUIRE(world.manifests().size() > without.manifests().size());
  world.cluster.on_prune = [](const Json& live) {
    if (live["kind"] == "Stack") CHECK(live["spec"]["managementPolicies"][0] != "*");
  };
  world.files = each.others;
  world.settle();
  for (const RequestStatus& request : world.last.requests) CHECK(request.phase != Phase::Removing);
  CHECK(world.manifests() == without.manifests());
}

TEST_CASE("every kind comes back from a lost cluster with the names that it had") {
  const Example& each = GENERATE(from_range(examples()));
  INFO(each.entry);
  Running world(each);
  const CompleteObservation before = world.cluster.view();
  world.cluster = prepared_cluster();
  world.settings.rebind = true;
  world.pass();
  world.settings.rebind = false;
  // Before any controller has run, as the simulator would give each the same ID again.
  world.cluster.sync(world.output, world.now);
  for (const auto& [key, object] : world.cluster.view().objects) {
    const TypeTraits& traits = traits_of({.group = key.group, .kind = key.kind});
    INFO(key.name);
    if (traits.adoption == Adoption::ById && object.fact(Fact::ManagementPolicies) != "Observe")
      CHECK(object.fact(Fact::ExternalName) == before.look(key).fact(Fact::ExternalName));
    if (traits.expiry) CHECK(before.look(key).absent());
  }
  world.settle();
  CHECK(world.status(each.request()).phase == Phase::Ready);
}

TEST_CASE("a refusal of any kind keeps the output") {
  const Example& each = GENERATE(from_range(examples()));
  INFO(each.entry);
  Running world(each);
  const FileMap before = world.manifests();
  for (const char* patch : {"{spec: {noSuchField: 1}}", "{spec: null}", "{spec: [1]}"}) {
    INFO(patch);
    Json document = each.document;
    document.merge_patch(yaml(patch));
    world.files = each.files_with(document);
    world.settle();
    CHECK(world.status(each.request()).phase == Phase::Refused);
    CHECK(is_explained(world.status(each.request()).diagnostics));
    CHECK(world.manifests() == before);
  }
}

FileMap without_section(FileMap files, const std::string& key) {
  for (auto& [path, text] : files) {
    if (!path.starts_with("platform/")) continue;
    Json document = yaml(text);
    document["spec"].erase(key);
    text = emit_yaml(document);
  }
  return files;
}

std::set<std::string> published_by(const World& world, const std::string& request) {
  const FileMap manifests = world.manifests();
  std::set<std::string> texts;
  for (const auto& [path, text] : manifests)
    if (yaml(text)["metadata"]["annotations"]["stackvend/request"] == request) texts.insert(text);
  return texts;
}

TEST_CASE("without any one section of the policy, a kind does without it, or is refused and keeps its output") {
  std::set<std::string> needed;
  for (const Example& each : examples()) {
    for (const PolicySection* section : each.kind->policy) {
      const FileMap files = without_section(each.files(), section->key());
      if (files == without_section(each.files(), "")) continue;
      INFO(each.entry << " without " << section->key());
      Running world(each);
      const std::set<std::string> before = published_by(world, each.request());
      world.files = files;
      world.settle();
      if (world.status(each.request()).phase != Phase::Refused) continue;
      needed.insert(section->key());
      CHECK(is_explained(world.status(each.request()).diagnostics));
      CHECK(published_by(world, each.request()) == before);
    }
  }
  for (const char* key : {"organizations", "k6LimitProfiles", "ssoProfiles", "projectContentProfiles"})
    CHECK(needed.contains(key));
}

void collect_texts(const Field& field, const Json::json_pointer& at, std::vector<Json::json_pointer>& found) {
  if (field.type == Field::Type::Text) found.push_back(at);
  for (const Field& member : field.members)
    collect_texts(member,
                  at / (field.type == Field::Type::Object ? member.name
                        : field.type == Field::Type::List ? "0"
                                                          : "key"),
                  found);
}

// What a text does to the output: where each manifest has a value, and how many of those are that text.
struct Effect {
  std::multiset<std::string> shape;
  std::size_t copies = 0;

  void add(const Json& value, const std::string& at, const std::string& text) {
    const Json flat = value.flatten();
    for (const auto& [pointer, leaf] : flat.items()) {
      shape.insert(at + pointer);
      if (leaf == text || leaf == absl::StripTrailingAsciiWhitespace(text)) ++copies;  // a message template is trimmed
      // Such as a dashboard, which is JSON inside a string.
      const Json inner = leaf.is_string() ? Json::parse(leaf.get<std::string>(), nullptr, false) : Json();
      if (inner.is_object()) add(inner, at + pointer, text);
    }
  }
};

// Nothing if the request is refused.
std::optional<Effect> effect_of(const Example& example, const Json::json_pointer& field, const std::string& text) {
  Json document = example.document;
  document[field] = text;
  const MemoryTree source(example.files_with(document)), output;
  const AssumedObservation observed;
  const PassResult result = run_pass({.source = source, .output = &output, .observed = observed, .now = World().now});
  if (std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity) > 0) {
    CHECK(is_explained(result.diagnostics));
    return std::nullopt;
  }
  Effect effect;
  for (const auto& [path, content] : result.changes)
    if (path.starts_with("manifests/") && path.ends_with(".yaml")) effect.add(yaml(content.value()), "", text);
  return effect;
}

TEST_CASE("awkward text in any field of any kind is refused, or stays text") {
  const std::string awkward = R"(- "a' #: {b: [c]} ${d} \n\ <i>é</i> %s &x *y)";
  std::size_t arrived = 0;
  for (const Example& each : examples()) {
    std::vector<Json::json_pointer> fields;
    collect_texts(each.kind->spec, "/spec"_json_pointer, fields);
    for (const Json::json_pointer& field : fields) {
      std::optional<Effect> plain;
      for (const std::string& text : {awkward, awkward + "\n---\nkind: Secret\n", awkward + " {{ .secret }}"}) {
        INFO(each.entry << " " << field.to_string() << " = " << text);
        const std::optional<Effect> effect = effect_of(each, field, text);
        if (effect && !plain) plain = effect_of(each, field, "Plain words");
        if (!effect || !plain) continue;
        CHECK(effect->shape == plain->shape);
        CHECK(effect->copies == plain->copies);
        arrived += effect->copies;
      }
    }
  }
  CHECK(arrived > 0);
}

}  // namespace
}  // namespace stackvend::test
