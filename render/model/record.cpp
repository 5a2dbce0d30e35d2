#include "render/model/record.hpp"

namespace stackvend {

std::string subject_of(const Claim& claim) {
  const std::string& what = claim.what;
  const bool is_numbered = what.starts_with("Secret ") && what.back() >= '0' && what.back() <= '9';
  return is_numbered && matches(what, "-token-g?[0-9]+$") ? what.substr(0, what.rfind('-')) : what;
}

}  // namespace stackvend
