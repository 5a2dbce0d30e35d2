#include <absl/strings/str_split.h>

#include <algorithm>
#include <functional>
#include <span>

#include "render/base/text.hpp"
#include "render/input/kustomize/kustomization.hpp"

namespace stackvend::kustomize {
namespace {

using Steps = std::span<const std::string>;

// A dot is no separator after a backslash, or in brackets. Brackets without = only quote a key.
std::vector<std::string> steps_of(const std::string& path) {
  std::vector<std::string> steps{""};
  for (const char c : std::string_view(path).substr(path.starts_with('.') ? 1 : 0)) {
    std::string& step = steps.back();
    if (c == '.' && step.ends_with('\\'))
      step.back() = c;
    else if (c == '.' && (!step.starts_with('[') || step.ends_with(']')))
      steps.emplace_back();
    else
      step += c;
  }
  for (std::string& step : steps)
    if (matches(step, R"(^\[[^=]*\]$)")) step = step.substr(1, step.size() - 2);
  return steps;
}

// Follows a field path. One of a source leads to the first match; one of a target has patterns, and leads to all.
class FieldFinder {
 public:
  FieldFinder(const Text& path, bool is_target, bool create, Work& work)
      : path_(path), is_target_(is_target), create_(create), work_(work) {}

  std::vector<Node*> find(Node& root) {
    descend(root, steps_of(path_.value));
    return std::move(found_);
  }

 private:
  void descend(Node& node, Steps steps) {
    if (!work_.spend(1 + node.items.size() + node.members.size(), path_.position)) return;
    if (steps.empty()) return found_.push_back(&node);
    const std::string& step = steps.front();
    for (std::size_t i = 0; i < node.items.size(); ++i)
      if (picks(step, node.items[i], i, node.items.size())) descend(node.items[i], steps.subspan(1));
    if (!node.is_map()) return;
    if (create_ && !node.find(step) && std::ranges::none_of(steps, is_of_a_list))
      set_member(node, {step,
                        path_.position,
                        {.type = steps.size() > 1 ? Node::Type::Map : Node::Type::Scalar, .position = path_.position}});
    if (Node* inner = node.find(step)) descend(*inner, steps.subspan(1));
  }

  static bool is_of_a_list(const std::string& step) { return matches(step, R"(^(\d+|\*|-|\[.*\])$)"); }

  bool picks(const std::string& step, const Node& item, std::size_t index, std::size_t count) const {
    if (step == "*") return is_target_;
    if (step == "-") return !is_target_ && index + 1 == count;
    if (!step.starts_with('[') || !step.ends_with(']')) return step == std::to_string(index);
    const std::size_t equals = step.find('=');
    const std::string key = step.substr(1, equals - 1), wanted = step.substr(equals + 1, step.size() - equals - 2);
    const Node* value = key.empty() ? &item : item.find(key);
    if (!value) return false;
    if (!is_target_) return text_of(*value) == wanted;
    const std::optional<Pattern> pattern = Pattern::parse(".*(?:" + wanted + ").*");
    return pattern && pattern->matches(text_of(*value));
  }

  const Text& path_;
  bool is_target_;
  bool create_;
  Work& work_;
  std::vector<Node*> found_;
};

bool is_source(const ResourceId& wanted, const Resource& resource) {
  return std::ranges::any_of(resource.ids_as_written(), [&](const ResourceId& id) {
    return std::ranges::all_of(
        std::array{&ResourceId::name, &ResourceId::space, &ResourceId::kind, &ResourceId::group, &ResourceId::version},
        [&](const auto part) { return (wanted.*part).empty() || wanted.*part == id.*part; });
  });
}

std::vector<std::string> parts_of(const Node& value, const Slice& slice) {
  return absl::StrSplit(text_of(value), slice.delimiter);
}

std::optional<Node> source_value(Resources& resources, const Replacement& replacement, Work& work) {
  const auto refuse = [&](const std::string& message, const char* remedy) {
    work.refuse(replacement.source_path.position, "ReplacementFailed", message, remedy);
    return std::nullopt;
  };
  if (const auto& literal = replacement.literal) return Node{.position = literal->position, .scalar = literal->value};
  const auto is_it = std::bind_front(is_source, replacement.source);
  if (const auto count = std::ranges::count_if(resources, is_it); count != 1)
    return refuse(std::to_string(count) + " resources match the source", "Give the kind and name of exactly one.");
  const std::vector<Node*> found = FieldFinder(replacement.source_path, false, false, work)
                                       .find(std::ranges::find_if(resources, is_it)->document.root);
  const auto is_void = [](const Node& node) {
    return node.scalar.is_null() && node.items.empty() && node.members.empty();
  };
  if (found.empty() || is_void(*found.front()))
    return refuse("the source has no value at " + in_quotes(replacement.source_path.value), "Correct its fieldPath.");
  const Node& value = *found.front();
  if (replacement.slice.delimiter.empty()) return value;
  const std::vector<std::string> parts = parts_of(value, replacement.slice);
  const std::int64_t index = replacement.slice.index;
  if (value.type != Node::Type::Scalar || index < 0 || index >= std::ssize(parts))
    return refuse("the source's value has no part " + std::to_string(index), "Correct the delimiter or the index.");
  return Node{.position = value.position, .scalar = parts[static_cast<std::size_t>(index)]};
}

std::string with_part(const Node& field, const Slice& slice, const std::string& part) {
  if (slice.delimiter.empty()) return part;
  std::vector<std::string> parts = parts_of(field, slice);
  if (slice.index < 0)
    parts.insert(parts.begin(), part);
  else if (slice.index >= std::ssize(parts))
    parts.push_back(part);
  else
    parts[static_cast<std::size_t>(slice.index)] = part;
  return join(parts, slice.delimiter);
}

// A scalar keeps its type, and a new one is read as if it were unquoted. False if the value does not fit.
bool replace_field(Node& field, const Node& value, const Slice& slice) {
  const bool is_new = field.is_null();
  if (field.type != Node::Type::Scalar || (is_new && value.type != Node::Type::Scalar)) {
    field = value;
    return slice.delimiter.empty();
  }
  if (value.type != Node::Type::Scalar) return false;
  const std::string text = with_part(field, slice, text_of(value));
  const Json scalar = field.scalar.is_string() ? Json(text) : resolve_plain_scalar(text).value_or(Json(text));
  const bool fits = is_new || scalar.type() == field.scalar.type() || (scalar.is_number() && field.scalar.is_number());
  field = {.position = value.position, .scalar = scalar};
  return fits;
}

// As in Kustomize, a source that is also a target gives its new value to the targets after it.
class Replacer {
 public:
  Replacer(Resources& resources, const Replacement& replacement, Node value, Work& work)
      : replacement_(replacement), value_(std::move(value)), work_(work) {
    if (!replacement.literal && replacement.slice.delimiter.empty())
      source_ = &*std::ranges::find_if(resources, std::bind_front(is_source, replacement.source));
  }

  void replace_in(Resource& resource, const ReplacementTarget& target) {
    for (const Text& path : target.paths) replace_at(resource, path, target);
    if (check_identified(resource.document.root, target.paths.front().position, work_))
      resource.id = id_of(resource.document.root);
  }

 private:
  void replace_at(Resource& resource, const Text& path, const ReplacementTarget& target) {
    Node& root = resource.document.root;
    const std::vector<Node*> fields = FieldFinder(path, true, target.create, work_).find(root);
    if (fields.empty())
      work_.refuse(
          path.position, "ReplacementFailed", describe(resource.id) + " has no field " + in_quotes(path.value),
          "Correct the path, or select fewer resources. `options: {create: true}` adds keys, and no list items.");
    const std::vector<Node*> sources = &resource == source_
                                           ? FieldFinder(replacement_.source_path, false, false, work_).find(root)
                                           : std::vector<Node*>();
    for (Node* field : fields) {
      if (!work_.spend_on_copy(value_, path.position) || !work_.spend_on_copy(*field, path.position)) return;
      if (!replace_field(*field, value_, target.slice))
        work_.refuse(path.position, "ReplacementFailed", "the value does not fit the type of " + in_quotes(path.value),
                     "Take it from a field of the same type.");
      if (!sources.empty() && field == sources.front()) value_ = *field;
    }
  }

  const Replacement& replacement_;
  Node value_;
  Work& work_;
  const Resource* source_ = nullptr;
};

}  // namespace

void apply_replacement(Resources& resources, const Replacement& replacement, Work& work) {
  if (!work.spend(resources.size(), replacement.position)) return;
  std::optional<Node> value = source_value(resources, replacement, work);
  if (!value) return;
  Replacer replacer(resources, replacement, std::move(*value), work);
  for (const ReplacementTarget& target : replacement.targets)
    for (Resource& resource : resources) {
      if (!work.spend((1 + target.reject.size()) * (1 + resource.earlier.size()), replacement.position)) return;
      const auto rejects = [&](const Target& each) { return each.rejects(resource); };
      if (target.select.selects_for_replacement(resource) && std::ranges::none_of(target.reject, rejects))
        replacer.replace_in(resource, target);
    }
}

}  // namespace stackvend::kustomize
