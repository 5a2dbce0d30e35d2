#include "daemon/cli/command.hpp"

#include <format>

#include "daemon/support/errors.hpp"
#include "daemon/support/files.hpp"
#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend {

std::map<std::string, std::string> read_config_file(const std::filesystem::path& file,
                                                    const std::set<std::string>& known,
                                                    const std::set<std::string>& lists) {
  PlainDocuments parsed = parse_yaml(read_whole_file(file), file.string());
  if (!parsed.errors.empty()) throw UsageError(to_string(parsed.errors.front()));
  std::erase_if(parsed.documents, [](const Json& document) { return document.is_null(); });
  if (parsed.documents.empty()) return {};
  if (parsed.documents.size() > 1 || !parsed.documents.front().is_object())
    throw UsageError(file.string() + ": must be one map from flag names to values, such as \"poll: 60s\"");
  std::map<std::string, std::string> values;
  for (const auto& [key, value] : parsed.documents.front().items()) {
    if (!known.contains(key))
      throw UsageError(std::format("{}: unknown key {}; the keys are the flags of --help without the leading dashes",
                                   file.string(), Json(key).dump()));
    if (lists.contains(key) && value.is_array() && std::ranges::all_of(value, &Json::is_string)) {
      if (!value.empty()) values[key] = join(value.get<std::vector<std::string>>(), ",");
      continue;
    }
    if (!value.is_string() && !value.is_boolean())
      throw UsageError(
          std::format("{}: {} must be a string, true or false; put a number in quotes", file.string(), key));
    values[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return values;
}

std::map<std::string, std::string> read_repository_settings(const std::filesystem::path& file) {
  if (std::error_code unreachable; !std::filesystem::is_regular_file(file, unreachable)) return {};
  const PlainDocuments parsed = parse_yaml(read_whole_file(file), file.string());
  if (!parsed.errors.empty()) throw UsageError(to_string(parsed.errors.front()));
  std::map<std::string, std::string> values;
  for (const Json& document : parsed.documents)
    for (const std::string key : {"api-group", "default-namespace"})
      if (const std::string value = text_at(document, "/" + key); !value.empty()) values[key] = value;
  return values;
}

}  // namespace stackvend
