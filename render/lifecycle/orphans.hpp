#pragma once

#include "render/input/policy/policy.hpp"
#include "render/model/record.hpp"

// A removed request is listed with what it left behind, until the platform says that this was cleaned up.
namespace stackvend {

struct ClearedOrphan {
  std::string namespace_;
  std::string name;
  std::string uid;

  bool operator==(const ClearedOrphan&) const = default;
};

const Section<std::vector<ClearedOrphan>>& cleared_orphans_section();

bool is_cleared(const Record& record, const Policy& policy);

}  // namespace stackvend
