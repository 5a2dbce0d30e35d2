#include "render/kinds/consumer/quoting.hpp"

#include <cstdint>
#include <format>

#include "render/base/text.hpp"

namespace stackvend::consumer {

std::string double_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const std::uint32_t point = next_code_point(text, at).value_or(U'\uFFFD');
    const std::string_view bytes = text.substr(start, at - start);
    if (point == '"' || point == '\\') quoted += '\\';
    if ((point >= ' ' && point <= '~') || matches(bytes, R"(^[\pL\pM\pN\pP\pS]$)"))
      quoted += bytes;
    else
      quoted += point > 0xFFFF ? std::format("\\U{:08x}", point) : std::format("\\u{:04x}", point);
  }
  return quoted + '"';
}

}  // namespace stackvend::consumer
