#pragma once

#include <memory>
#include <string_view>

#include "render/provider/object_parser.hpp"

namespace stackvend::cluster {

// An observed object in one allocation, at a third of its size. A copy shares it.
class PackedObject {
 public:
  using Place = std::pair<std::string_view, std::string_view>;  // namespace and name

  explicit PackedObject(const ParsedObject& item);

  Place place() const;
  bool labelled() const;
  ObservedObject unpack() const;

  bool operator==(const PackedObject& other) const { return bytes_ == other.bytes_ || bytes() == other.bytes(); }

 private:
  std::string_view bytes() const { return {bytes_.get(), size_}; }

  std::shared_ptr<const char[]> bytes_;  // NOLINT(*-avoid-c-arrays): the one way to share a block with its counter
  std::size_t size_ = 0;
};

}  // namespace stackvend::cluster
