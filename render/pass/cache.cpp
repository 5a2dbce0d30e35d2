#include "render/pass/cache.hpp"

#include "render/admission/rules.hpp"

namespace stackvend {

Cache::Cache() : contents_(std::make_unique<Contents>()) {}
Cache::~Cache() = default;

const Policy& Cache::Contents::policy(const Tree& source, const std::string& api_group) {
  const std::optional<Entry> platform = source.find("platform");
  const std::string key = api_group + " " + (platform ? platform->id : "");
  if (!policy_ || key != policy_key_) {
    policy_.emplace(read_platform(source), api_group, policy_sections());
    policy_key_ = key;
  }
  return *policy_;
}

}  // namespace stackvend
