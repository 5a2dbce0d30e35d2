#include "daemon/support/version.hpp"

#include <array>
#include <charconv>
#include <optional>

namespace stackvend {
namespace {

std::optional<std::array<unsigned, 3>> numbers(std::string_view text) {
  std::array<unsigned, 3> parts{};
  for (unsigned& part : parts) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(end - text.data());
    if (text.starts_with('.')) text.remove_prefix(1);
  }
  return parts;
}

}  // namespace

std::string_view version() { return STACKVEND_VERSION; }

bool is_newer_than_ours(std::string_view other) {
  const auto theirs = numbers(other);
  return !theirs || theirs > numbers(version());
}

}  // namespace stackvend
