#include "render/model/memory.hpp"

#include "render/base/json.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

// These prefixes are part of the ledger's format.
const std::string kStateOf = "state of token ";
const std::string kReadsToken = "reads token ";
const std::string kLabel = "label ";
const std::string kUseOf = "use of ";

TokenState decode_token(std::string name, const std::string& text) {
  const Json json = Json::parse(text);
  const auto time = [&](const char* key) { return parse_time(json.value(key, "")); };
  const auto span = [&](const char* key) { return std::chrono::seconds(json.at(key).get<std::int64_t>()); };
  return {json.at("kind"),
          std::move(name),
          json.at("oldest"),
          json.at("serving"),
          json.at("newest"),
          time("started"),
          time("pushed"),
          time("pushedBy"),
          span("lifetime"),
          span("window"),
          span("overlap"),
          json.at("mayStart"),
          time("lastsUntil"),
          json.value("cutShort", std::set<int>()),
          json.value("lastLeaked", 0)};
}

}  // namespace

std::string of_generation(const std::string& name, int generation) {
  return generation == 1 ? name : name + "-g" + std::to_string(generation);
}

std::pair<std::string, int> generation_of(const std::string& name) {
  if (!matches(name, "-g([2-9]|[1-9][0-9]{1,8})$")) return {name, 1};
  const std::size_t suffix = name.rfind("-g");
  return {name.substr(0, suffix), std::stoi(name.substr(suffix + 2))};
}

std::optional<std::string> Memory::find(const std::string& key) const {
  const auto found = entries.find(key);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

std::map<std::string, std::string> Memory::under(const std::string& prefix) const {
  std::map<std::string, std::string> found;
  for (const auto& [key, value] : entries)
    if (key.starts_with(prefix)) found.emplace(key.substr(prefix.size()), value);
  return found;
}

std::map<std::string, TokenState> Memory::tokens() const {
  std::map<std::string, TokenState> states;
  for (const auto& [name, text] : under(kStateOf)) states.emplace(name, decode_token(name, text));
  return states;
}

std::optional<TokenState> Memory::token(const std::string& name) const {
  const std::optional<std::string> text = find(kStateOf + name);
  return text ? std::optional(decode_token(name, *text)) : std::nullopt;
}

void Memory::set_token(const TokenState& state) {
  Json json = {{"kind", state.kind},
               {"oldest", state.oldest},
               {"serving", state.serving},
               {"newest", state.newest},
               {"lifetime", state.lifetime.count()},
               {"window", state.window.count()},
               {"overlap", state.overlap.count()},
               {"mayStart", state.may_start}};
  if (state.started) json["started"] = format_time(*state.started);
  if (state.pushed) json["pushed"] = format_time(*state.pushed);
  if (state.pushed_by) json["pushedBy"] = format_time(*state.pushed_by);
  if (state.lasts_until) json["lastsUntil"] = format_time(*state.lasts_until);
  if (!state.cut_short.empty()) json["cutShort"] = state.cut_short;
  if (state.last_leaked > 0) json["lastLeaked"] = state.last_leaked;
  entries[kStateOf + state.name] = json.dump();
}

std::string Memory::serving(const std::string& token_name, const std::string& name) const {
  return of_generation(name, token(token_name).value_or(TokenState()).serving);
}

std::map<std::string, int> Memory::tokens_read() const {
  std::map<std::string, int> generations;
  for (const auto& [name, text] : under(kReadsToken))
    generations[name] = static_cast<int>(positive_integer(text).value_or(1));
  return generations;
}

void Memory::set_token_read(const std::string& name, int generation) {
  entries[kReadsToken + name] = std::to_string(generation);
}

std::map<std::string, std::string> Memory::labels() const { return under(kLabel); }

void Memory::set_label(const std::string& key, std::string value) { entries[kLabel + key] = std::move(value); }

std::map<std::string, std::string> Memory::uses() const { return under(kUseOf); }

void Memory::set_use(const std::string& what, std::string figures) { entries[kUseOf + what] = std::move(figures); }

}  // namespace stackvend
