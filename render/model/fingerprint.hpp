#pragma once

#include <cmath>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include "render/base/json.hpp"
#include "render/model/observation.hpp"

namespace stackvend {

enum class ScalarType : char { String = 's', Number = 'n', Boolean = 'b' };

// Equal numbers give equal text, however they were written.
inline std::string number_text(double value) {
  if (value == 0) return "0";
  return std::trunc(value) == value ? std::format("{:.0f}", value) : std::format("{}", value);
}

// A path below `spec`, hashed step by step, and the fingerprint entries of what may lie there.
class FieldHash {
 public:
  FieldHash key(std::string_view name) const { return with('k', name.size()).with(name); }
  FieldHash index(std::size_t position) const { return with('i', position); }

  std::uint32_t scalar(ScalarType type, std::string_view text) const {
    return with(static_cast<char>(type), text.size()).with(text).folded();
  }
  std::uint32_t list(std::size_t length) const { return with('l', length).folded(); }
  // Stands beside `list`, so that a rendered empty list can be told from a live one of any length.
  std::uint32_t filled_list() const { return with('f', 0).folded(); }

  bool secure() const {
    static const FieldHash path = FieldHash{}.key("forProvider").key("secure");
    return state_ == path.state_;
  }

 private:
  static constexpr std::uint64_t fnv_prime = 1099511628211U;

  FieldHash with(std::string_view bytes) const {
    FieldHash next = *this;
    for (const char byte : bytes) next.state_ = (next.state_ ^ static_cast<unsigned char>(byte)) * fnv_prime;
    return next;
  }
  FieldHash with(char tag, std::size_t number) const {
    FieldHash next = with({&tag, 1});
    next.state_ = (next.state_ ^ number) * fnv_prime;
    return next;
  }
  std::uint32_t folded() const { return static_cast<std::uint32_t>(state_ ^ (state_ >> 32U)); }

  std::uint64_t state_ = 14695981039346656037U;
};

// An observed `spec` is kept only as its fingerprint: a sorted list with one hash for each scalar (path and value)
// and two for each non-empty list (path, length). That is enough to tell whether it contains what we render, at a
// few bytes a field and without holding anything that the provider wrote. `forProvider.secure` is never hashed.
//
// Returns the path of the first field of `rendered_spec` that the live object lacks or holds with another value,
// such as "spec.forProvider.name". The live object may have extra keys at any depth; lists match in length and
// order; numbers match by value; an absent list or map equals an empty one.
std::optional<std::string> first_difference(const Json& rendered_spec, const ObservedObject& live);

}  // namespace stackvend
