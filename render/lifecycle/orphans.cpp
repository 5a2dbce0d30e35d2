#include "render/lifecycle/orphans.hpp"

#include <algorithm>

namespace stackvend {

const Section<std::vector<ClearedOrphan>>& cleared_orphans_section() {
  using namespace field;
  static const Section<std::vector<ClearedOrphan>> section{
      {.shape = PolicySection::Shape::Concatenated,
       .field =
           list("clearedOrphans",
                "Removed requests whose remains were deleted by hand. An entry takes them off the lists, and deletes "
                "nothing.",
                object({text("namespace", "The request's namespace.").required().into(&ClearedOrphan::namespace_),
                        text("name", "The request's name.").required().into(&ClearedOrphan::name),
                        text("uid", "The request's UID, as status shows it.").required().into(&ClearedOrphan::uid)}))}};
  return section;
}

bool is_cleared(const Record& record, const Policy& policy) {
  if (!record.decommission.removed() || record.left_behind.empty()) return false;
  const auto cleared = policy.valid_value(cleared_orphans_section());
  return cleared && std::ranges::count(*cleared, ClearedOrphan{record.id.namespace_, record.id.name, record.uid}) > 0;
}

}  // namespace stackvend
