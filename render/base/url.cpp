#include "render/base/url.hpp"

#include "render/base/text.hpp"

namespace stackvend {

bool is_plain_url(std::string_view url) {
  return matches(
      url,
      R"(^[a-z]+://(\[[0-9A-Fa-f:.]+\]|[^\x00-\x20\x7f/?#@:\[\]\\"<>^`{|}]+)(:[0-9]*)?([/?#][^\x00-\x1f\x7f]*)?$)");
}

}  // namespace stackvend
