#pragma once

#include <optional>
#include <string>

#include "render/ledger/ledger.hpp"
#include "render/pass/pass.hpp"
#include "render/policy/policy.hpp"
#include "render/source/source.hpp"

namespace stackvend {

struct Cache::Contents {
  FolderCache folders;
  RecordCache records;
  std::map<std::string, RecordCache> records_of_shards;

  const Policy& policy(const Tree& source, const std::string& api_group);

 private:
  std::string policy_key_;
  std::optional<Policy> policy_;
};

}  // namespace stackvend
