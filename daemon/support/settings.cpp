#include "daemon/support/settings.hpp"

#include <charconv>

#include "daemon/support/errors.hpp"

namespace stackvend {

web::Address parse_address(const std::string& flag, const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos ||
      std::from_chars(address.data() + colon + 1, end, port) != std::from_chars_result{end, {}})
    throw UsageError("--" + flag + " must be HOST:PORT, such as 127.0.0.1:8080, not \"" + address + "\"");
  const std::string host = colon == 0 ? "0.0.0.0" : address.substr(0, colon);
  return {host.starts_with('[') && host.ends_with(']') ? address.substr(1, colon - 2) : host, port};
}

}  // namespace stackvend
