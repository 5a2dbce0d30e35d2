#include "render/input/kustomize/kustomization.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "render/base/text.hpp"

namespace stackvend::kustomize {
namespace {

constexpr std::size_t kStepsPerPattern = 256;

std::string rewrite_for(const std::string& field, const std::vector<std::string>& known) {
  static const std::string rename = "Rename each request with a JSON patch of /metadata/name and /spec/slug.";
  static const std::string literal = "Set the values themselves under patches.";
  static const std::string generated = "Commit the requests as files, and list them under resources.";
  static const std::string unused = "Remove it: only requests are read here, and it does not apply to them.";
  static const std::map<std::string, std::string> rewrites = {
      {"patchesStrategicMerge", "Move each entry to patches, as `- path: FILE` or `- patch: TEXT`."},
      {"patchesJson6902", "Move the entries to patches as they are."},
      {"components", "List the component's files under resources, and its patches under patches."},
      {"fields", "Remove it, and set the fields under patches."},
      {"namePrefix", rename},
      {"nameSuffix", rename},
      {"replacements", literal},
      {"vars", literal},
      {"transformers", literal},
      {"generators", generated},
      {"helmCharts", generated},
      {"helmGlobals", generated},
      {"configMapGenerator", unused},
      {"secretGenerator", unused},
      {"images", unused},
      {"replicas", unused}};
  if (const auto found = rewrites.find(field); found != rewrites.end()) return found->second;
  if (const auto meant = nearest(field, known)) return "Did you mean " + *meant + "?";
  return "Remove it. The fields here are " + join(known, ", ") + ".";
}

bool is_empty(const Node& value) {
  if (value.is_list() || value.is_map()) return value.items.empty() && value.members.empty();
  return value.is_null() || (value.scalar.is_string() && text_of(value).empty());
}

// Scaffolding tools write these. With no generator and no order that matters, the first three never do anything.
bool does_nothing(const Member& field) {
  const bool is_idle = matches(field.key, "^(metadata|generatorOptions|sortOptions)$") && field.value.is_map();
  return is_idle ||
         (is_empty(field.value) &&
          matches(
              field.key,
              "^(metadata|generatorOptions|sortOptions|buildMetadata|components|configMapGenerator|configurations|crds|"
              "generators|helmCharts|helmGlobals|images|namePrefix|nameSuffix|openapi|patchesJson6902|"
              "patchesStrategicMerge|replacements|replicas|secretGenerator|transformers|validators|vars)$"));
}

// The first line after `line` on which something in `node` starts.
int next_line(const Node& node, int line) {
  if (node.position.line > line) return node.position.line;
  int next = std::numeric_limits<int>::max();
  const auto item = std::ranges::upper_bound(node.items, line, {}, [](const Node& n) { return n.position.line; });
  if (item != node.items.end()) next = item->position.line;
  if (item != node.items.begin()) next = std::min(next, next_line(*std::prev(item), line));
  for (const Member& member : node.members)
    next = std::min(next, member.position.line > line ? member.position.line : next_line(member.value, line));
  return next;
}

// Each reader takes a missing or null field as empty, as Kustomize does.
class Decoder {
 public:
  Decoder(const Node& root, Work& work) : root_(&root), work_(&work) {}

  Kustomization decode() {
    Kustomization out;
    const Node& root = *root_;
    if (!fields(root, "a kustomization",
                {"apiVersion", "kind", "resources", "bases", "namespace", "patches", "labels", "commonLabels",
                 "commonAnnotations"}))
      return out;
    require(root, "apiVersion", "kustomize.config.k8s.io/v1beta1");
    require(root, "kind", "Kustomization");
    if (std::ranges::all_of(root.members, says_nothing))
      work_->refuse(root.position, "EmptyKustomization", "the kustomization is empty",
                    "List the requests under resources. To have none, write `resources: []`.");
    for (const char* key : {"resources", "bases"})
      for (const Node& item : list(root, key))
        if (expect(item.scalar.is_string(), item, std::string("an entry of ") + key, "a path"))
          out.resources.push_back({text_of(item), item.position});
    for (const Node& item : list(root, "patches")) add_patch(item, out.patches);
    out.space = text(root, "namespace");
    for (const Node& item : list(root, "labels")) {
      if (!fields(item, "an entry of labels", {"pairs", "includeSelectors", "includeTemplates"})) continue;
      flag(item, "includeSelectors");
      flag(item, "includeTemplates");
      add_pairs(item, "pairs", out.labels);
    }
    add_pairs(root, "commonLabels", out.labels);
    add_pairs(root, "commonAnnotations", out.annotations);
    return out;
  }

 private:
  static bool says_nothing(const Member& field) {
    const bool is_collection = field.value.is_list() || field.value.is_map();
    return field.key == "apiVersion" || field.key == "kind" || does_nothing(field) ||
           (is_empty(field.value) && (!is_collection || field.key == "bases"));
  }

  static const Node* given(const Node& map, std::string_view key) {
    const Node* value = map.find(key);
    return value && !value->is_null() ? value : nullptr;
  }

  bool expect(bool holds, const Node& value, const std::string& what, const std::string& wanted) {
    if (!holds)
      work_->refuse(value.position, "WrongType", what + " is " + std::string(describe_type(value)) + ", not " + wanted,
                    wanted == "a string" ? "Write one value, in quotes." : "Write " + wanted + " here.");
    return holds;
  }

  bool fields(const Node& map, const std::string& what, const std::vector<std::string>& known) {
    for (const Member& field : map.members)
      if (std::ranges::find(known, field.key) == known.end() && !(&map == root_ && does_nothing(field)))
        work_->refuse(field.position, "UnsupportedKustomize", in_quotes(field.key) + " is not supported in " + what,
                      rewrite_for(field.key, known));
    return expect(map.is_map(), map, what, "a map");
  }

  std::span<const Node> list(const Node& map, const std::string& key) {
    const Node* value = given(map, key);
    if (!value || !expect(value->is_list(), *value, key, "a list")) return {};
    return value->items;
  }

  Text text(const Node& map, const std::string& key) {
    const Node* value = given(map, key);
    if (!value || !expect(value->scalar.is_string(), *value, key, "a string")) return {};
    return {text_of(*value), value->position};
  }

  bool flag(const Node& map, const std::string& key) {
    const Node* value = given(map, key);
    return value && expect(value->scalar.is_boolean(), *value, key, "a boolean") && value->scalar.get<bool>();
  }

  void require(const Node& map, const std::string& key, const std::string& wanted) {
    const Text found = text(map, key);
    if (!found.value.empty() && found.value != wanted)
      work_->refuse(found.position, "UnsupportedKustomize", key + " " + in_quotes(found.value) + " is not supported",
                    "Write " + wanted + ".");
  }

  void add_pairs(const Node& map, const std::string& key, std::vector<Member>& pairs) {
    const Node* value = given(map, key);
    if (!value || !expect(value->is_map(), *value, key, "a map")) return;
    for (const Member& pair : value->members)
      if (expect(pair.value.is_null() || pair.value.scalar.is_string(), pair.value, in_quotes(pair.key), "a string"))
        pairs.push_back(pair);
  }

  Pattern pattern(const Node& map, const std::string& key) {
    const Text source = text(map, key);
    if (source.value.empty() || !work_->spend(kStepsPerPattern, source.position)) return {};
    if (auto parsed = Pattern::parse(source.value)) return *parsed;
    work_->refuse(source.position, "InvalidTarget", key + " is not a regular expression, or is too large",
                  "Write the whole value, or a pattern such as `team.*`.");
    return {};
  }

  std::vector<Requirement> selector(const Node& map, const std::string& key) {
    const Text source = text(map, key);
    if (auto parsed = parse_selector(source.value)) return *parsed;
    work_->refuse(source.position, "InvalidTarget", key + " is not a supported selector",
                  "Join terms such as `a=b`, `a!=b`, `a in (b,c)`, `a notin (b)`, `a` and `!a` with commas.");
    return {};
  }

  Target target(const Node& map) {
    fields(map, "target", {"group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"});
    return {pattern(map, "group"),
            pattern(map, "version"),
            pattern(map, "kind"),
            pattern(map, "name"),
            pattern(map, "namespace"),
            selector(map, "labelSelector"),
            selector(map, "annotationSelector")};
  }

  // A node does not record its style. Text is taken as a `|` block, indented by two, if the lines below have room.
  std::optional<Position> block_start(const Member& field, const std::string& body) const {
    const auto breaks = std::ranges::count(body, '\n');
    const auto lines = breaks + (body.ends_with('\n') ? 0 : 1);
    const Position& header = field.value.position;
    if (breaks == 0 || next_line(*root_, header.line) - header.line <= lines) return std::nullopt;
    return Position{header.file, header.line + 1, field.position.column + 2};
  }

  void add_patch(const Node& item, std::vector<PatchEntry>& patches) {
    if (!fields(item, "an entry of patches", {"path", "patch", "target", "options"})) return;
    PatchEntry entry{.position = item.position, .path = text(item, "path"), .text = text(item, "patch")};
    if (const Node* map = given(item, "target")) entry.target = target(*map);
    if (const Node* options = given(item, "options")) {
      fields(*options, "options", {"allowNameChange", "allowKindChange"});
      entry.allow_name_change = flag(*options, "allowNameChange");
      entry.allow_kind_change = flag(*options, "allowKindChange");
    }
    if (entry.path.value.empty() == is_blank(entry.text.value)) {
      work_->refuse(item.position, "InvalidPatch", "an entry of patches needs exactly one of path and patch",
                    "Write `path: FILE`, or `patch: |` with the text below it.");
      return;
    }
    if (const Member* field = item.member("patch")) entry.block = block_start(*field, entry.text.value);
    patches.push_back(std::move(entry));
  }

  const Node* root_;
  Work* work_;
};

}  // namespace

Kustomization decode_kustomization(const Node& root, Work& work) { return Decoder(root, work).decode(); }

}  // namespace stackvend::kustomize
