#include "render/kinds/git_sync/key_rules.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/kinds/consumer/credential.hpp"
#include "render/kinds/stack/profiles.hpp"

namespace stackvend {
namespace {

// Stores differ over leading and doubled slashes and over case, and an ARN puts colons before the path.
std::vector<std::string> segments(std::string path) {
  std::ranges::replace(path, ':', '/');
  std::vector<std::string> parts = split(lower_case(path), '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

// An ARN also ends in a hyphen and six characters.
bool reaches(const std::string& key, const std::string& path) {
  const auto alike = [&](const std::string& given, const std::string& kept) {
    return given == kept || (key.starts_with("arn:") && given.starts_with(kept + "-"));
  };
  const std::vector<std::string> given = segments(key), kept = segments(path);
  return kept.empty() || !std::ranges::search(given, kept, alike).empty();
}

}  // namespace

const Section<std::vector<std::string>>& git_key_prefix_section() {
  using namespace field;
  static const Section<std::vector<std::string>> section{
      {.field =
           list("gitCredentialKeyPrefixes",
                "If given, a Git credential's key must start with one of these. End each with a slash.", nonempty())},
      [](const Json& json) { return json.get<std::vector<std::string>>(); }};
  return section;
}

void check_git_key(const std::string& key, const Policy& policy, Findings& findings, const std::string& field) {
  const auto refuse = [&](const std::string& fault, const std::string& remedy) {
    findings.error("CredentialKeyNotAllowed", field, in_quotes(key) + " " + fault, remedy);
  };
  const std::vector<std::string> parts = segments(key);
  if (std::ranges::find(parts, "..") != parts.end()) return refuse("has a step of ..", "Give the plain path.");
  std::vector<std::string> kept = consumer::consumer_output_paths(policy);
  kept.push_back(secret_prefix(policy, findings));
  for (const std::string& path : kept)
    if (reaches(key, path))
      return refuse("lies under " + path + ", where the platform stores tokens", "Keep the App's key somewhere else.");
  const auto allowed = policy.value(git_key_prefix_section(), findings, field);
  if (allowed && std::ranges::none_of(*allowed, [&](const std::string& prefix) { return key.starts_with(prefix); }))
    refuse("is outside the policy's gitCredentialKeyPrefixes",
           allowed->empty() ? "Ask the platform team to allow a prefix." : "Start it with " + join(*allowed, " or "));
}

}  // namespace stackvend
