#include "daemon/settings.hpp"

#include <charconv>

#include "daemon/errors.hpp"

namespace stackvend {

void read_address(const std::string& address, ServeSettings& settings) {
  const std::size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos ||
      std::from_chars(address.data() + colon + 1, end, port) != std::from_chars_result{end, {}})
    throw UsageError("--listen must be HOST:PORT, such as 127.0.0.1:8080, not \"" + address + "\"");
  settings.port = port;
  settings.host = colon == 0 ? "0.0.0.0" : address.substr(0, colon);
  if (settings.host.starts_with('[') && settings.host.ends_with(']')) settings.host = address.substr(1, colon - 2);
}

}  // namespace stackvend
