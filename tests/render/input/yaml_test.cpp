#include <random>

#include "render/base/text.hpp"
#include "render/input/source/source.hpp"
#include "render/input/yaml/reader.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "tests/support/memory_tree.hpp"

namespace stackvend {
namespace {

// The documents as a JSON array, or the error as "Code line:column".
std::string outcome(const std::string& text, const ReadLimits& limits = {}) {
  const YamlFile file = read_yaml(text, "f.yaml", limits);
  if (!file.errors.empty())
    return std::format("{} {}:{}", file.errors[0].code, file.errors[0].where.line, file.errors[0].where.column);
  Json documents = Json::array();
  for (const YamlDocument& document : file.documents) documents.push_back(document.root.to_json());
  return documents.dump(-1, ' ', true);
}

std::shared_ptr<const Folder> folder_of(const test::FileMap& files) {
  FolderCache cache;
  return read_source(test::MemoryTree(files), cache).folders.at(0);
}

std::string random_text(std::mt19937& random) {
  static const std::vector<std::string> kPieces = split(
      "a~no~null~true~1~0x1~1e3~.5~2026-01-01~ ~\n~\n\n~\t~\r~:~: ~#~ #~-~- "
      "~---~...~'~\"~\\~[~]~{~}~,~?~*~&~!~|~>~%~@~<<~=~"
      "<<<<<<< ~\\ud83d\\ude00~\u00a0~\u0085~\u2028~\ufeff~\u00e9~\U0001F600~\x01~\x7f~+argocd:skip-file-rendering",
      '~');
  std::string text(random() % 200 == 0 ? 1100 : 0, 'k');
  for (auto left = random() % 5; left > 0; --left) text += kPieces[random() % kPieces.size()];
  return text;
}

Json random_value(std::mt19937& random, int depth) {
  const auto choice = random() % (depth == 0 ? 4 : 8);
  if (choice == 0)
    return Json::parse("[null, true, 0, -9223372036854775808, 18446744073709551615, 1e-7, 1e21, 0.1]")[random() % 8];
  if (choice < 4) return random_text(random);
  Json value = choice < 6 ? Json::array() : Json::object();
  for (auto left = random() % 4; left > 0; --left)
    (value.is_array() ? value.emplace_back() : value[random_text(random)]) = random_value(random, depth - 1);
  return value;
}

TEST_CASE("Unquoted scalars and tags read as Kustomize reads them") {
  CHECK(
      outcome("[on, no, True, tRue, 012, 0o14, 08, 0x1F, 0b11, 1e3, 1_000, +1, 1.0, 1.10, .5, ~, 1:30, 2026-01-01]") ==
      R"([["on","no",true,"tRue",10,12,8,31,3,1000,1000,1,1,1.1,0.5,null,"1:30","2026-01-01T00:00:00Z"]])");
  CHECK(outcome("[!!str 012, !!str null, !!int '7', !own '012', !!bool true]") == R"([["012","null",7,"012",true]])");
  CHECK(outcome("a: .inf") == "InvalidYaml 1:4");
  CHECK(outcome("a: !!int seven") == "InvalidYaml 1:4");
  CHECK(outcome("a: !!binary aGk=") == "InvalidYaml 1:4");
}

TEST_CASE("Escapes give valid text") {
  CHECK(outcome(R"({"a": "\_\N\ud83d\ude00", "\ud83d\ude00": "\\ud83d\/"})") ==
        R"([{"a":"\u00a0\u0085\ud83d\ude00","\ud83d\ude00":"\\ud83d/"}])");
  CHECK(outcome(R"(a: '\ud83d\ude00')") == R"([{"a":"\\ud83d\\ude00"}])");
  CHECK(outcome(R"(a: "\ud83d")").starts_with("InvalidYaml 1:"));
}

TEST_CASE("A block at the end of a file gains no line break") {
  CHECK(outcome("a: |\n  x") == R"([{"a":"x"}])");
  CHECK(outcome("a: |\n  x\n") == R"([{"a":"x\n"}])");
  CHECK(outcome("a: |+\r\n  x\r\n\r\n") == R"([{"a":"x\n\n"}])");
}

TEST_CASE("Quotes, brackets and tabs inside text are only text") {
  CHECK(outcome("a: it's [so\n  \"on {\nb: |\n  \"[\n  \tx\nc: [d'e] # \"[\n") ==
        R"([{"a":"it's [so \"on {","b":"\"[\n\tx\n","c":["d'e"]}])");
  CHECK(outcome("- a: 'x\n    y'\n  b:\n    \"z\n\n   w\"\n") == R"([[{"a":"x y","b":"z\nw"}]])");
}

TEST_CASE("A written key wins over a merged one, and the first merge over the second") {
  CHECK(outcome("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 0, <<: [*a, *b]}") ==
        R"([[{"x":1,"y":1},{"y":2,"z":2},{"x":0,"y":1,"z":2}]])");
}

TEST_CASE("A fault is placed at its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a: \"x\n", "UnclosedQuote 1:4"},
      {"a: 'x", "UnclosedQuote 1:4"},
      {"a: \"x\r---\rb: y\"\r", "UnclosedQuote 1:4"},
      {"- a: \"x\n- a: y\"\n", "UnclosedQuote 1:6"},
      {"a: [x\n---\nb: y]\n", "UnclosedBracket 1:4"},
      {"a:\n\tb: 1\n", "TabIndent 2:1"},
      {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main\n", "ConflictMarker 2:1"},
      {"a: 1\nb: x\x1b\n", "ControlCharacter 2:5"},
      {"a: caf\xE9\n", "InvalidEncoding 1:7"},
      {",", "InvalidYaml 1:1"},
      {"{a: 1},", "InvalidYaml 1:7"},
      {"  a: 1\nb: 2\n", "InvalidYaml 2:1"},
      {"a: &a [*a]", "InvalidYaml 1:8"},
  };
  for (const auto& [text, expected] : cases) CHECK(outcome(text) == expected);
}

TEST_CASE("Document markers part documents, and empty ones are dropped") {
  CHECK(outcome("---\n---\n# c\na: 1\n...\nb: 2\n...\n%YAML 1.1\n--- {c: 3}\n---\n") == R"([{"a":1},{"b":2},{"c":3}])");
  CHECK(outcome("") == "[]");
}

TEST_CASE("Limits allow what is just within them") {
  CHECK(outcome(std::string(64, '[') + std::string(64, ']')).starts_with("[[["));
  CHECK(outcome(std::string(65, '[') + std::string(65, ']')) == "NestedTooDeep 1:65");
  CHECK(outcome("[1, 2]", {.nodes = 3}) == "[[1,2]]");
  CHECK(outcome("[1, 2, 3]", {.nodes = 3}) == "TooManyNodes 1:8");
  CHECK(outcome("- &a [[1]]\n- [*a]", {.depth = 3}) == "NestedTooDeep 2:4");
}

TEST_CASE("A repeated key in a List is the fault of its item alone") {
  const auto folder = folder_of({{"enabled/a/l.yaml", "kind: List\nitems:\n- {a: 1}\n- {b: 1, b: 2}\n"}});
  REQUIRE(folder->documents.size() == 2);
  CHECK(folder->documents[0].errors.empty());
  CHECK(folder->documents[1].errors.at(0).field == "b");
}

TEST_CASE("A List without its items never reads as empty") {
  for (const char* rest : {"", "items:", "items: {a: 1}", "Items: [{a: 1}]", "items: []\nitems: [{a: 1}]"})
    CHECK_FALSE(folder_of({{"enabled/a/l.yaml", std::string("kind: List\n") + rest}})->complete());
  CHECK(folder_of({{"enabled/a/l.yaml", "kind: List\nitems: []"}})->complete());
}

TEST_CASE("Any value reads back equal from its YAML and from its JSON") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the cases must repeat
  for (int round = 0; round < 2000; ++round) {
    const Json value = {{"v", random_value(random, 3)}};
    CHECK(emit_yaml(value).find("+argocd:skip-file-rendering") == std::string::npos);
    const std::string expected = Json::array({value}).dump(-1, ' ', true);
    INFO(emit_yaml(value));
    REQUIRE(outcome(emit_yaml(value)) == expected);
    // yaml-cpp wants a key's colon within 1024 characters, in JSON too.
    if (expected.find("kkkk") == std::string::npos)
      REQUIRE(outcome(value.dump(round % 2 == 0 ? -1 : 1, '\t', true)) == expected);
  }
}

}  // namespace
}  // namespace stackvend
