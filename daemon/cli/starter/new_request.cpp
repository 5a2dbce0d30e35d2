#include "daemon/cli/starter/starter.hpp"

#include <format>
#include <optional>

#include "daemon/support/errors.hpp"
#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"
#include "render/input/yaml/reader.hpp"
#include "render/kinds/registry.hpp"
#include "render/kit/kind.hpp"

namespace stackvend {
namespace {

struct Edit {
  Position where;
  std::string from;
  std::string to;
  bool is_new_line = false;  // `to` goes below the line, and starts in that column
};

void require_valid(const std::string& what, const std::string& value, const Field& field) {
  Diagnostics errors;
  validate(node_from_json(value, {}), field, what, errors);
  if (!errors.empty()) throw UsageError(std::format("{}: {}. {}", what, errors.front().message, errors.front().remedy));
}

Node* node_at(Node& root, const std::string& path) {
  Node* node = &root;
  for (const std::string& key : split(path, '.')) node = node != nullptr ? node->find(key) : nullptr;
  return node;
}

bool is_request(const Node& root) { return root.find("spec") != nullptr && !root.text_at("metadata.name").empty(); }
bool is_policy(const Node& root) { return is_policy_kind(root.text_at("kind")); }
bool is_stack(const Node& root) { return root.text_at("kind") == kStackKind; }

// A patch may aim at a request's old name, and a relative path would start from another directory.
void require_self_contained(const Node& root) {
  bool contained = root.find("patches") == nullptr;
  for (const char* key : {"resources", "bases"})
    if (const Node* paths = root.find(key))
      for (const Node& path : paths->items)
        contained = contained && !(path.scalar.is_string() && path.scalar.get<std::string>().starts_with(".."));
  if (!contained)
    throw UsageError(root.position.location().file +
                     " has patches or a base elsewhere, so its requests cannot be renamed; name the entry under "
                     "resources in a kustomization of your own");
}

// Sets the new names in the documents, and notes each as an edit of the text.
class Renamer {
 public:
  explicit Renamer(NewNames names) : names_(std::move(names)) {}

  std::vector<Edit> rename(std::vector<Node*> requests) {
    // Stacks come first, so that they get the name itself and their dependants can follow.
    std::ranges::stable_sort(requests, std::greater(), [](const Node* root) { return is_stack(*root); });
    for (Node* root : requests) name_request(*root);
    for (Node* root : requests) set_namespace(*root->find("metadata"));
    for (Node* root : requests) follow_references(*root->find("spec"));
    if (!names_.stack.empty() && !stack_used_)
      throw UsageError("this entry refers to no stack outside itself; leave out --stack");
    return edits_;
  }

 private:
  void set(Node* node, const std::string& value) {
    if (node == nullptr || !node->scalar.is_string()) return;
    edits_.push_back({node->position, node->scalar.get<std::string>(), value});
    node->scalar = value;
  }

  void set_namespace(Node& metadata) {
    if (names_.namespace_.empty()) return;
    require_valid("--namespace", names_.namespace_, field::dns_label("", ""));
    if (Node* given = metadata.find("namespace")) return set(given, names_.namespace_);
    const Position where = metadata.member("name")->position;
    edits_.push_back({where, "", "namespace: \"" + names_.namespace_ + '"', true});
    metadata.members.push_back({"namespace", where, {.position = where, .scalar = names_.namespace_}});
  }

  void set_slug(Node* node, const std::string& what, const std::string& slug) {
    require_valid(what, slug, field::slug("", ""));
    set(node, slug);
  }

  std::string stack_for(const std::string& old_stack) {
    if (stacks_.contains(old_stack)) return stacks_.at(old_stack);
    if (names_.stack.empty()) throw UsageError("this entry belongs to a stack; give its slug with --stack");
    stack_used_ = true;
    return stacks_[old_stack] = names_.stack;
  }

  std::string next_name(const Node& root) {
    const std::string old_name = root.text_at("metadata.name");
    // Some kinds must be named after their stack, and their entries show it.
    if (old_name == root.text_at("spec.stackRef.name")) return stack_for(old_name);
    if (++named_ == 1) return names_.name;
    return is_stack(root) ? names_.name + std::to_string(named_) : names_.name + "-" + old_name;
  }

  void name_request(Node& root) {
    const std::string old_name = root.text_at("metadata.name"), name = next_name(root);
    if (is_stack(root)) {
      set_slug(node_at(root, "spec.slug"), "NAME, the stack's slug", name);
      set(node_at(root, "spec.displayName"), name);
      stacks_[old_name] = name;
    } else {
      others_[old_name] = name;
      // Likewise, some must be named after their profile or their datasource.
      for (const char* field : {"spec.profile", "spec.datasource.uid"})
        if (root.text_at(field) == old_name) set(node_at(root, field), name);
    }
    set(node_at(root, "metadata.name"), name);
    if (const std::string stack = root.text_at("spec.stackRef.name"); !stack.empty())
      set_slug(node_at(root, "spec.stackRef.name"), "--stack", stack_for(stack));
    if (Node* rungs = node_at(root, "spec.rungs"))
      for (Node& rung : rungs->items) {
        std::string slug = name + rung.text_at("name");
        std::erase_if(slug, [](char c) { return c == '-' || c == '.'; });
        set_slug(rung.find("slug"), "NAME, as part of a rung's slug", slug);
        set(rung.find("displayName"), name + " " + rung.text_at("name"));
      }
  }

  // A child is named "<request>-<suffix>", so a reference to one changes with its request's name.
  std::optional<std::string> new_target(const std::string& key, const std::string& name) const {
    if (key == "onCallRef" && stacks_.contains(name)) return stacks_.at(name);
    if (key == "connectionRef" && others_.contains(name)) return others_.at(name);
    if (key == "teamRef" && name.ends_with("-team"))
      if (const auto claim = others_.find(name.substr(0, name.rfind('-'))); claim != others_.end())
        return claim->second + "-team";
    // A slug has no hyphen.
    if (const std::size_t end = name.find('-'); key == "ref" && end != std::string::npos)
      if (const auto stack = stacks_.find(name.substr(0, end)); stack != stacks_.end())
        return stack->second + name.substr(end);
    return std::nullopt;
  }

  void follow_references(Node& node) {
    for (Node& item : node.items) follow_references(item);
    for (Member& member : node.members) {
      if (const auto target = new_target(member.key, member.value.text_at("name")))
        set(member.value.find("name"), *target);
      follow_references(member.value);
    }
  }

  NewNames names_;
  std::map<std::string, std::string> stacks_, others_;  // new names by old
  std::vector<Edit> edits_;
  int named_ = 0;
  bool stack_used_ = false;
};

// Whether YAML would read the bare word as something other than text.
bool needs_quotes(const std::string& word) {
  const YamlFile file = read_yaml(word, "");
  return file.documents.empty() || file.documents.front().root.scalar != word;
}

void apply_edit(const Edit& edit, std::vector<std::string>& lines) {
  if (edit.where.line < 1 || std::cmp_greater(edit.where.line, lines.size())) return;
  std::string& line = lines[edit.where.line - 1];
  if (edit.is_new_line) {
    const bool crlf = line.ends_with('\r');
    line += '\n' + std::string(static_cast<std::size_t>(std::max(edit.where.column, 1) - 1), ' ') + edit.to +
            (crlf ? "\r" : "");
    return;
  }
  const std::size_t at = line.find(edit.from, std::max(edit.where.column, 1) - 1);
  if (at == std::string::npos) return;
  const bool quoted = at > 0 && (line[at - 1] == '"' || line[at - 1] == '\'');
  line.replace(at, edit.from.size(), !quoted && needs_quotes(edit.to) ? '"' + edit.to + '"' : edit.to);
}

// The text is read again, so that a form which cannot be edited in place is refused rather than half renamed.
std::string edited(const std::string& path, const std::string& content, std::vector<Edit> edits,
                   const std::vector<Node>& wanted) {
  std::erase_if(edits, [&](const Edit& edit) { return edit.where.location().file != path; });
  if (edits.empty()) return content;
  const auto place = [](const Edit& edit) { return std::pair(edit.where.line, edit.where.column); };
  std::ranges::sort(edits, std::greater(), place);
  edits.erase(std::ranges::unique(edits, {}, place).begin(), edits.end());
  std::vector<std::string> lines = split(content, '\n');
  for (const Edit& edit : edits) apply_edit(edit, lines);
  std::string result = join(lines, "\n");
  if (!std::ranges::equal(documents_in(path, result), wanted, {}, &Node::to_json, &Node::to_json))
    throw UsageError(path + ": cannot set the names here; save the file as UTF-8, with each name written out plainly");
  return result;
}

std::string advice_for(const std::string& path, const Node& request) {
  const Kind* kind = find_kind(request.text_at("kind"));
  std::vector<std::string> fields;
  for (const Member& member : request.find("spec")->members) {
    if (member.key == "slug" || member.key == "stackRef") continue;
    const Field* declared = kind != nullptr ? kind->spec.member(member.key) : nullptr;
    fields.push_back(member.key + (declared != nullptr && declared->change != Field::Change::Free ? "*" : ""));
  }
  return std::format("{}:{}: {}", path, request.member("spec")->position.line, join(fields, ", "));
}

}  // namespace

NewRequest instantiate(const std::string& entry_name, const FileSet& entry, const NewNames& names) {
  require_valid("NAME", names.name, field::object_name("", ""));
  const std::string from = "catalog/" + entry_name + "/", to = "enabled/" + names.name + "/";
  std::map<std::string, std::vector<Node>> documents;
  std::vector<Node*> requests;
  for (const auto& [path, content] : entry)
    for (Node& root : documents[path] = documents_in(from + path, content)) {
      if (path.find("kustomization.") != std::string::npos) require_self_contained(root);
      if (is_request(root) && !is_policy(root)) requests.push_back(&root);
    }
  if (requests.empty()) throw UsageError(from + " holds no request");

  const std::vector<Edit> edits = Renamer(names).rename(requests);
  NewRequest result;
  for (const auto& [path, roots] : documents) {
    if (!roots.empty() && std::ranges::all_of(roots, is_policy)) {
      result.advice.push_back(from + path + ": not copied; policy belongs under platform/");
      continue;
    }
    result.files[to + path] = edited(from + path, entry.at(path), edits, roots);
    for (const Node& root : roots)
      if (is_request(root)) result.advice.push_back(advice_for(to + path, root));
  }
  return result;
}

}  // namespace stackvend
