#include "render/plan/differences.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "render/input/yaml/node.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend {
namespace {

void compare_maps(std::vector<Difference>& found, const std::string& object, const std::string& field,
                  const Json& before, const Json& after) {
  for (const auto& [key, value] : before.items()) {
    if (after.contains(key))
      add_differences(found, object, field_in(field, key), value, after.at(key));
    else
      found.push_back({object, field_in(field, key), std::make_optional(value), std::nullopt});
  }
  for (const auto& [key, value] : after.items())
    if (!before.contains(key)) found.push_back({object, field_in(field, key), std::nullopt, std::make_optional(value)});
}

// The equal tail is set aside, so that one inserted item does not read as a change to all that follow it.
void compare_lists(std::vector<Difference>& found, const std::string& object, const std::string& field,
                   const Json& before, const Json& after) {
  std::size_t was = before.size(), is = after.size();
  while (was > 0 && is > 0 && before[was - 1] == after[is - 1]) --was, --is;
  for (std::size_t i = 0; i < std::max(was, is); ++i) {
    const std::string item = std::format("{}[{}]", field, i);
    if (i >= is)
      found.push_back({object, item, std::make_optional(before[i]), std::nullopt});
    else if (i >= was)
      found.push_back({object, item, std::nullopt, std::make_optional(after[i])});
    else
      add_differences(found, object, item, before[i], after[i]);
  }
}

using EntriesByPath = std::map<std::string, Entry>;

void collect_files(const Tree& tree, const std::optional<Entry>& entry, const std::string& path, EntriesByPath& files) {
  if (!entry) return;
  if (entry->type == EntryType::Directory)
    for (const Entry& child : tree.list(*entry)) collect_files(tree, child, path + "/" + child.name, files);
  else if (entry->type != EntryType::Submodule)
    files.emplace(path, *entry);
}

void replace_word(std::string& text, const std::string& word, std::string_view replacement) {
  if (word.empty()) return;
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
    if ((at > 0 && in_word(at - 1)) || in_word(at + word.size())) {
      ++at;
      continue;
    }
    text.replace(at, word.size(), replacement);
    at += replacement.size();
  }
}

void replace_in_value(Json& value, const std::string& word, std::string_view replacement) {
  if (value.is_string())
    replace_word(value.get_ref<std::string&>(), word, replacement);
  else if (value.is_structured())
    for (Json& inner : value) replace_in_value(inner, word, replacement);
}

void replace_slug(PlannedChange& change, std::string_view replacement) {
  const std::string& slug = change.requests.front().slug;
  for (std::string& detail : change.details) replace_word(detail, slug, replacement);
  for (Difference& difference : change.differences) {
    replace_word(difference.object, slug, replacement);
    if (difference.before) replace_in_value(*difference.before, slug, replacement);
    if (difference.after) replace_in_value(*difference.after, slug, replacement);
  }
}

std::string grouping_key(PlannedChange change) {
  // Not the placeholder that is shown, which a request could spell.
  replace_slug(change, "\x01slug\x01");
  Json key = Json::array({change.effect, change.requests.front().id.kind, change.summary, change.details});
  for (const auto& [object, field, before, after] : change.differences)
    key.push_back(Json::array(
        {object, field, before.has_value(), before.value_or(Json()), after.has_value(), after.value_or(Json())}));
  return key.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A checkout may have other line ends, or another encoding, than the commit.
bool has_same_text(const Tree& before, const Entry& was, const Tree& after, const Entry& is) {
  return as_plain_text(before.read(was)) == as_plain_text(after.read(is));
}

}  // namespace

void add_differences(std::vector<Difference>& found, const std::string& object, const std::string& field,
                     const Json& before, const Json& after) {
  if (before == after) return;
  if (before.is_object() && after.is_object())
    compare_maps(found, object, field, before, after);
  else if (before.is_array() && after.is_array())
    compare_lists(found, object, field, before, after);
  else
    found.push_back({object, field, std::make_optional(before), std::make_optional(after)});
}

void add_new_fields(std::vector<Difference>& found, const std::string& object, const std::string& field,
                    const Json& value) {
  if (value.is_object()) {
    for (const auto& [key, inner] : value.items()) add_new_fields(found, object, field_in(field, key), inner);
  } else if (value.is_array()) {
    for (std::size_t i = 0; i < value.size(); ++i)
      add_new_fields(found, object, std::format("{}[{}]", field, i), value[i]);
  } else if (!value.is_null()) {
    found.push_back({object, field, std::nullopt, std::make_optional(value)});
  }
}

std::vector<FileEdit> edits_under(const std::string& directory, const Tree& before, const Tree& after) {
  EntriesByPath was, is;
  collect_files(before, before.find(directory), directory, was);
  collect_files(after, after.find(directory), directory, is);
  std::vector<FileEdit> edits;
  for (const auto& [path, file] : is) {
    const auto old = was.find(path);
    if (old == was.end())
      edits.push_back({FileEdit::Type::Added, path});
    else if (!has_same_text(before, old->second, after, file))
      edits.push_back({FileEdit::Type::Changed, path});
  }
  for (const auto& [path, file] : was)
    if (!is.contains(path)) edits.push_back({FileEdit::Type::Removed, path});
  std::ranges::sort(edits, {}, &FileEdit::path);
  return edits;
}

std::vector<PlannedChange> group_equal(std::vector<PlannedChange> changes) {
  std::vector<PlannedChange> groups;
  std::map<std::string, std::size_t> index_by_key;
  for (PlannedChange& change : changes) {
    const auto [known, is_new] = index_by_key.try_emplace(grouping_key(change), groups.size());
    if (is_new)
      groups.push_back(std::move(change));
    else
      groups[known->second].requests.push_back(std::move(change.requests.front()));
  }
  for (PlannedChange& group : groups)
    if (group.requests.size() > 1) replace_slug(group, kSlugPlaceholder);
  // Within an effect the widest comes first, so that a cut hides the fewest requests.
  std::ranges::stable_sort(groups, [](const PlannedChange& a, const PlannedChange& b) {
    return a.effect != b.effect ? a.effect < b.effect : a.requests.size() > b.requests.size();
  });
  return groups;
}

}  // namespace stackvend
