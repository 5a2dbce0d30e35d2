#include "render/input/kustomize/patches.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>
#include <utility>

#include "render/base/text.hpp"
#include "render/input/kustomize/resource.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend::kustomize {
namespace {

using Verb = Operation::Verb;

std::string unescape(std::string step) {
  for (std::size_t at = step.find('~'); at != std::string::npos; at = step.find('~', at + 1))
    if (step[at + 1] == '0' || step[at + 1] == '1') step.replace(at, 2, step[at + 1] == '0' ? "~" : "/");
  return step;
}

std::optional<Pointer> decode_pointer(const Node& item, const std::string& key, bool may_be_root, Work& work) {
  const Node* value = item.find(key);
  Pointer pointer{.text = item.text_at(key), .position = value ? value->position : item.position};
  // NOLINTNEXTLINE(readability-container-size-empty): to JSON, no string is empty()
  if (may_be_root && value && value->scalar == "") return pointer;
  if (!pointer.text.starts_with('/')) {
    work.refuse(pointer.position, "InvalidPatch", "the operation needs a " + key + " that starts with /",
                "Write it like /spec/plugins/0/version.");
    return std::nullopt;
  }
  for (const std::string& step : split(pointer.text, '/')) pointer.steps.push_back(unescape(step));
  pointer.steps.erase(pointer.steps.begin());
  return pointer;
}

std::optional<Operation> decode_operation(const Node& item, Work& work) {
  static const std::map<std::string, Verb> verbs = {{"add", Verb::Add},         {"remove", Verb::Remove},
                                                    {"replace", Verb::Replace}, {"move", Verb::Move},
                                                    {"copy", Verb::Copy},       {"test", Verb::Test}};
  const auto found = verbs.find(item.text_at("op"));
  if (found == verbs.end()) {
    work.refuse(item.position, "InvalidPatch", "this is not a JSON patch operation",
                "Give it an op: add, remove, replace, move, copy or test.");
    return std::nullopt;
  }
  const Verb verb = found->second;
  const auto path = decode_pointer(item, "path", verb == Verb::Replace || verb == Verb::Test, work);
  const auto from = verb == Verb::Move || verb == Verb::Copy ? decode_pointer(item, "from", false, work) : Pointer{};
  if (!path || !from) return std::nullopt;
  const Node* value = item.find("value");
  return Operation{verb, *path, *from, value ? *value : Node{.position = item.position}};
}

std::optional<std::ptrdiff_t> index_among(const std::string& step, std::ptrdiff_t count) {
  std::ptrdiff_t index = 0;
  const char* const end = std::to_address(step.end());
  const auto [stop, error] = std::from_chars(std::to_address(step.begin()), end, index);
  if (error != std::errc() || stop != end || index >= count || index < -count) return std::nullopt;
  return index < 0 ? index + count : index;
}

Node* child(Node& parent, const std::string& step) {
  if (!parent.is_list()) return parent.find(step);
  const auto index = index_among(step, std::ssize(parent.items));
  return index ? &*(parent.items.begin() + *index) : nullptr;
}

std::size_t depth_of(const Node& value) {
  std::size_t deepest = 0;
  for (const Node& item : value.items) deepest = std::max(deepest, 1 + depth_of(item));
  for (const Member& member : value.members) deepest = std::max(deepest, 1 + depth_of(member.value));
  return deepest;
}

class Patcher {
 public:
  Patcher(Node& root, Work& work) : root_(&root), work_(&work) {}

  bool apply(const Operation& operation) {
    const Pointer& path = operation.path;
    if (operation.verb == Verb::Add) return put(path, operation.value, true);
    if (operation.verb == Verb::Replace) return put(path, operation.value, false);
    if (operation.verb == Verb::Remove) return remove(path);
    const std::optional<Node> value = get(operation.verb == Verb::Test ? path : operation.from);
    if (!value) return false;
    if (operation.verb == Verb::Test)
      return value->to_json() == operation.value.to_json() ||
             fail(path, "does not hold the value that is tested for", "Update the test, or the base.");
    return (operation.verb == Verb::Copy || remove(operation.from)) && put(path, *value, true);
  }

 private:
  bool fail(const Pointer& at, const std::string& problem, std::string remedy) {
    if (!work_->exhausted())
      work_->report({.where = at.position.location(),
                     .code = "PatchFailed",
                     .message = in_quotes(at.text) + " " + problem + " in " + describe(id_of(*root_)),
                     .remedy = std::move(remedy),
                     .related = {{root_->position.location(), "the request that this patches"}}});
    return false;
  }

  bool missing(const Pointer& at) {
    return fail(at, "does not exist", "Correct the path, or first add the map or list around it.");
  }

  // The map or list that holds the last step.
  Node* parent_of(const Pointer& at) {
    Node* node = root_;
    for (std::size_t i = 0; node && node->type != Node::Type::Scalar; ++i) {
      if (!work_->spend(1 + node->members.size() + node->items.size(), at.position)) break;
      if (i + 1 == at.steps.size()) return node;
      node = child(*node, at.steps[i]);
    }
    return nullptr;
  }

  std::optional<Node> get(const Pointer& at) {
    const Node* value = root_;
    if (!at.steps.empty()) {
      Node* parent = parent_of(at);
      value = parent ? child(*parent, at.steps.back()) : nullptr;
      if (!value && parent && parent->is_map()) return Node{.position = at.position};
    }
    if (value && work_->spend_on_copy(*value, at.position)) return *value;
    missing(at);
    return std::nullopt;
  }

  bool remove(const Pointer& at) {
    Node* parent = parent_of(at);
    const Node* value = parent ? child(*parent, at.steps.back()) : nullptr;
    if (!value) return missing(at);
    if (parent->is_map())
      erase_member(*parent, at.steps.back());
    else
      parent->items.erase(parent->items.begin() + (value - parent->items.data()));
    return true;
  }

  bool put(const Pointer& at, const Node& value, bool insert) {
    if (!work_->spend_on_copy(value, at.position) || !work_->spend(at.text.size(), at.position)) return false;
    if (at.steps.size() + depth_of(value) > ReadLimits().depth)
      return fail(at, "would be nested more than 64 deep", "Remove the operation.");
    if (at.steps.empty()) {
      root_->members = value.members;
      return true;
    }
    Node* parent = parent_of(at);
    if (!parent) return missing(at);
    const std::string& step = at.steps.back();
    if (parent->is_map()) {
      set_member(*parent, {step, at.position, value});
      return true;
    }
    const auto index = index_among(insert && step == "-" ? "-1" : step, std::ssize(parent->items) + (insert ? 1 : 0));
    if (!index) return missing(at);
    if (insert)
      parent->items.insert(parent->items.begin() + *index, value);
    else
      *(parent->items.begin() + *index) = value;
    return true;
  }

  Node* root_;
  Work* work_;
};

}  // namespace

std::optional<std::vector<Operation>> decode_json_patch(const Node& list, Work& work) {
  std::vector<Operation> operations;
  for (const Node& item : list.items)
    if (auto operation = decode_operation(item, work)) operations.push_back(std::move(*operation));
  if (operations.size() != list.items.size()) return std::nullopt;
  return operations;
}

bool apply_json_patch(Node& root, const std::vector<Operation>& operations, Work& work) {
  Patcher patcher(root, work);
  return std::ranges::all_of(operations, [&](const Operation& operation) { return patcher.apply(operation); });
}

}  // namespace stackvend::kustomize
