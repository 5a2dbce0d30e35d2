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
  static const std::string literal = "Set the values themselves under patches.";
  static const std::string generated = "Commit the requests as files, and list them under resources.";
  static const std::string unused = "Remove it: only requests are read here, and it does not apply to them.";
  static const std::map<std::string, std::string> rewrites = {
      {"patchesStrategicMerge", "Move each entry to patches, as `- path: FILE` or `- patch: TEXT`."},
      {"patchesJson6902", "Move the entries to patches as they are."},
      {"fields", "Remove it, and set the fields under patches."},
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
          matches(field.key,
                  "^(metadata|generatorOptions|sortOptions|buildMetadata|configMapGenerator|configurations|crds|"
                  "generators|helmCharts|helmGlobals|images|openapi|patchesJson6902|"
                  "patchesStrategicMerge|replicas|secretGenerator|transformers|validators|vars)$"));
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

  Kustomization decode(Role role) {
    Kustomization out;
    const Node& root = *root_;
    if (!fields(root, "a kustomization",
                {"apiVersion", "kind", "resources", "bases", "namespace", "patches", "labels", "commonLabels",
                 "commonAnnotations", "components", "namePrefix", "nameSuffix", "replacements"}))
      return out;
    const bool is_component = role == Role::Component;
    require(root, "apiVersion", is_component ? "kustomize.config.k8s.io/v1alpha1" : "kustomize.config.k8s.io/v1beta1");
    require(root, "kind", is_component ? "Component" : "Kustomization");
    if (is_component && root.text_at("kind").empty())
      work_->refuse(root.position, "InvalidKustomization",
                    "this is named under components, and does not say that it is one",
                    "Write kind: Component, or name its directory under resources.");
    if (std::ranges::all_of(root.members, says_nothing))
      work_->refuse(root.position, "EmptyKustomization", "the kustomization is empty",
                    "List the requests under resources. To have none, write `resources: []`.");
    add_paths(root, "resources", out.resources);
    add_paths(root, "bases", out.resources);
    add_paths(root, "components", out.components);
    for (const Node& item : list(root, "replacements")) out.replacements.push_back(replacement(item, true));
    out.prefix = text(root, "namePrefix");
    out.suffix = text(root, "nameSuffix");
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

  Replacement replacement(const Node& map, bool may_be_a_file) {
    Replacement out{.position = map.position};
    if (may_be_a_file && given(map, "path") && fields(map, "a replacement that names a file", {"path"}))
      out.file = text(map, "path");
    if (!out.file.value.empty() || !fields(map, "a replacement", {"source", "sourceValue", "targets"})) return out;
    const Node* source = given(map, "source");
    if (given(map, "sourceValue")) out.literal = text(map, "sourceValue");
    if ((source != nullptr) == out.literal.has_value() || !given(map, "targets"))
      work_->refuse(map.position, "InvalidReplacement",
                    "a replacement needs targets, and one of source and sourceValue", "Add what is missing.");
    if (source &&
        fields(*source, "source", {"group", "version", "kind", "name", "namespace", "fieldPath", "options"})) {
      out.source = {text(*source, "name").value, text(*source, "namespace").value, text(*source, "kind").value,
                    text(*source, "group").value, text(*source, "version").value};
      out.source_path = text(*source, "fieldPath");
      out.slice = slice(*source);
    }
    if (out.source_path.value.empty()) out.source_path = {"metadata.name", map.position};
    for (const Node& item : list(map, "targets")) out.targets.push_back(replacement_target(item));
    return out;
  }

 private:
  ReplacementTarget replacement_target(const Node& map) {
    ReplacementTarget out;
    if (!fields(map, "an entry of targets", {"select", "reject", "fieldPaths", "options"})) return out;
    if (const Node* select = given(map, "select"))
      out.select = target(*select);
    else
      work_->refuse(map.position, "InvalidReplacement", "this target selects nothing",
                    "Add a select, such as `select: {kind: GrafanaCloudStackRequest}`.");
    for (const Node& item : list(map, "reject")) out.reject.push_back(target(item));
    add_paths(map, "fieldPaths", out.paths);
    if (out.paths.empty()) out.paths.push_back({"metadata.name", map.position});
    out.slice = slice(map);
    if (const Node* options = given(map, "options")) out.create = flag(*options, "create");
    return out;
  }

  Slice slice(const Node& map) {
    const Node* options = given(map, "options");
    if (!options || !fields(*options, "options", {"delimiter", "index", "create"})) return {};
    const Node* index = given(*options, "index");
    const bool has_index = index && expect(index->scalar.is_number_integer(), *index, "index", "a whole number");
    return {text(*options, "delimiter").value, has_index ? index->scalar.get<std::int64_t>() : 0};
  }

  void add_paths(const Node& map, const std::string& key, std::vector<Text>& paths) {
    for (const Node& item : list(map, key))
      if (expect(item.scalar.is_string(), item, "an entry of " + key, "a path"))
        paths.push_back({text_of(item), item.position});
  }

  static bool says_nothing(const Member& field) {
    const bool is_collection = field.value.is_list() || field.value.is_map();
    return field.key == "apiVersion" || field.key == "kind" || does_nothing(field) ||
           (is_empty(field.value) && (!is_collection || matches(field.key, "^(bases|components|replacements)$")));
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

Kustomization decode_kustomization(const Node& root, Role role, Work& work) { return Decoder(root, work).decode(role); }

std::vector<Replacement> decode_replacements(const Node& root, Work& work) {
  std::vector<Replacement> all;
  for (const Node& item : root.is_list() ? std::span(root.items) : std::span(&root, 1))
    all.push_back(Decoder(root, work).replacement(item, false));
  return all;
}

}  // namespace stackvend::kustomize
