#include "render/kit/retired.hpp"

#include "render/base/text.hpp"

namespace stackvend {
namespace {

std::string entry_key(const std::string& logical_name) { return "entry of " + logical_name; }

}  // namespace

Field retired_field() {
  return field::list("retired", "The logical names of children that may be withdrawn. They go on running in Grafana.",
                     field::nonempty());
}

void note_entry(const Child& child, const std::string& name, Rendering& out) {
  out.remember(entry_key(child.logical_name), name);
  out.show("entries")[child.logical_name] = name;
}

void refuse_unretired(const std::vector<std::string>& retired, Rendering& out) {
  if (!out.surroundings().record) return;
  for (const ChildRecord& child : out.surroundings().record->children) {
    if (child.standing != Standing::Published || out.wants(child) ||
        std::ranges::count(retired, child.logical_name) > 0)
      continue;
    const std::string name = out.recall(entry_key(child.logical_name)).value_or(child.logical_name);
    out.findings().error(
        "NotRetired", "spec.profile",
        "the " + child.type.kind + " " + in_quotes(name) + " has left the profile, and would run on outside its cap",
        "Put it back, or add " + child.logical_name + " to the profile's retired list and delete it in Grafana.");
  }
}

}  // namespace stackvend
