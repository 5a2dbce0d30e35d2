#include "render/input/policy/policy.hpp"

#include <format>
#include <set>

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"

namespace stackvend {
namespace {

using Shape = PolicySection::Shape;

Diagnostic conflict(const std::string& field, const Location& here, const Location& there) {
  return {.where = here,
          .code = "PolicyConflict",
          .field = field,
          .message = "is also given in " + there.file + ", with another value",
          .remedy = "Make the two equal, or keep one.",
          .related = {{there, "the other value"}}};
}

void unite(Node& into, const Node& more, const std::string& path, Diagnostics& conflicts) {
  if (!into.is_map() || !more.is_map()) {
    if (into.to_json() != more.to_json())
      conflicts.push_back(conflict(path, more.position.location(), into.position.location()));
    return;
  }
  for (const Member& member : more.members) {
    if (Node* existing = into.find(member.key))
      unite(*existing, member.value, field_in(path, member.key), conflicts);
    else
      into.members.push_back(member);
  }
}

class Merger {
 public:
  Merger(const PolicySection& section, Diagnostics& conflicts, Diagnostics& warnings)
      : section_(section), path_("spec." + section.key()), conflicts_(conflicts), warnings_(warnings) {}

  void add(const Member& given) {
    const Node& node = given.value;
    if (node.is_null() && !section_.field.is_null_refused) return;
    contents_.whole.where = given.position.location();
    if (section_.shape == Shape::Single) {
      if (single_)
        unite(*single_, node, path_, conflicts_);
      else
        single_ = node;
    } else if (section_.shape == Shape::Concatenated) {
      if (contents_.whole.json.is_null()) contents_.whole.json = Json::array();
      for (const Json& item : validate(node, section_.field, path_, contents_.whole.faults))
        contents_.whole.json.push_back(item);
      contents_.whole.written.type = Node::Type::List;
      std::ranges::copy(node.items, std::back_inserter(contents_.whole.written.items));
    } else if (node.is_list() && section_.shape != Shape::Map) {
      add_list(node);
    } else if (!node.members.empty() && section_.shape != Shape::NamedList) {
      add_map(node);
    } else if (!node.is_map() || section_.shape != Shape::ListOrMap) {
      contents_.whole.faults.push_back(
          {.where = given.position.location(),
           .code = "WrongType",
           .field = path_,
           .message = section_.shape == Shape::Map ? "must be a map with at least one entry" : "must be a list",
           .remedy = "Correct it, or leave the key out."});
    }
  }

  Policy::Contents finish() {
    if (single_) {
      contents_.whole.json = validate(*single_, section_.field, path_, contents_.whole.faults);
      contents_.whole.written = std::move(*single_);
    }
    if (Policy::Value& whole = contents_.whole; !whole.json.is_null())
      whole.decoded = section_.decode(section_.field, whole.json);
    for (auto& [name, entry] : contents_.entries) entry.decoded = section_.decode(section_.field.element(), entry.json);
    return std::move(contents_);
  }

 private:
  void add_list(const Node& list) {
    std::set<std::string> names;
    for (std::size_t i = 0; i < list.items.size(); ++i) {
      const Node& item = list.items[i];
      const std::string path = std::format("{}[{}]", path_, i);
      const std::string name = item.text_at(section_.field.unique_key);
      if (name.empty())
        validate(item, section_.field.element(), path, item.is_map() ? contents_.nameless : contents_.whole.faults);
      else if (names.insert(name).second)
        add_entry(name, item, path);
      else
        repeated(name, item, path);
    }
  }

  void add_map(const Node& map) {
    for (const Member& member : map.members) {
      Node entry = member.value;
      if (section_.shape == Shape::ListOrMap && entry.is_map() && !entry.find(section_.field.unique_key))
        entry.members.push_back(
            {section_.field.unique_key, member.position, node_from_json(member.key, member.position)});
      add_entry(member.key, entry, field_in(path_, member.key));
    }
  }

  void add_entry(const std::string& name, const Node& node, const std::string& path) {
    Policy::Value value{.where = node.position.location(), .written = node};
    value.json = validate(node, section_.field.element(), path, value.faults);
    if (value.faults.empty())
      for (const UnmetDemand& unmet : unmet_demands(value.json, section_.field.element(), ""))
        value.doubts.push_back({node.locate(unmet.field), Severity::Warning, kProviderRejects,
                                unmet.field.empty() ? path : path + "." + unmet.field, unmet.complaint,
                                "Correct it: no new request may use this entry."});
    const auto [existing, is_new] = contents_.entries.try_emplace(name, value);
    if (is_new) return;
    if (existing->second.json != value.json) conflicts_.push_back(conflict(path, value.where, existing->second.where));
    existing->second.faults.insert(existing->second.faults.end(), value.faults.begin(), value.faults.end());
  }

  void repeated(const std::string& name, const Node& item, const std::string& path) {
    Policy::Value& first = contents_.entries.at(name);
    (section_.first_wins ? warnings_ : first.faults)
        .push_back({.where = item.position.location(),
                    .severity = section_.first_wins ? Severity::Warning : Severity::Error,
                    .code = "Repeated",
                    .field = path,
                    .message = in_quotes(name) + " is in this list twice",
                    .remedy = "Keep one of them.",
                    .related = {{first.where, "first given here"}}});
  }

  const PolicySection& section_;
  std::string path_;
  Diagnostics& conflicts_;
  Diagnostics& warnings_;
  std::optional<Node> single_;
  Policy::Contents contents_;
};

}  // namespace

Policy::Contents merge_section(const PolicySection& section, const std::vector<const Member*>& given,
                               Diagnostics& conflicts, Diagnostics& warnings) {
  Merger merger(section, conflicts, warnings);
  for (const Member* member : given) merger.add(*member);
  return merger.finish();
}

}  // namespace stackvend
