#include "web/http/long_body.hpp"

#include <zlib.h>

#include <stdexcept>

namespace stackvend::web {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;

const Bytef* bytes_in(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

}  // namespace

void append_to_body(Response& response, std::string_view text) {
  for (response.body += text; response.body.size() > kPieceBytes; response.body.erase(0, kPieceBytes)) {
    std::vector<Bytef> packed(compressBound(kPieceBytes));
    uLongf size = packed.size();
    if (compress2(packed.data(), &size, bytes_in(response.body), kPieceBytes, Z_BEST_SPEED) != Z_OK)
      throw std::runtime_error("cannot compress a reply");
    response.packed_start.emplace_back(packed.data(), packed.data() + size);
  }
}

std::string unpack_piece(const std::string& packed) {
  std::string piece(kPieceBytes, '\0');
  uLongf size = piece.size();
  if (uncompress(reinterpret_cast<Bytef*>(piece.data()), &size, bytes_in(packed), packed.size()) != Z_OK)
    throw std::runtime_error("cannot uncompress a reply");
  return piece;
}

}  // namespace stackvend::web
