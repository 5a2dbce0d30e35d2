#include "web/http/credentials.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <absl/strings/escaping.h>
#include <array>
#include <stdexcept>

namespace stackvend::web {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data());
}

Digest sha256(std::string_view text) {
  Digest digest{};
  if (SHA256(bytes_of(text), text.size(), digest.data()) == nullptr) throw std::runtime_error("SHA-256 failed");
  return digest;
}

// What follows the scheme in the Authorization header.
std::optional<std::string_view> authorization(const Request& request, std::string_view scheme) {
  const std::string_view header = request.header("authorization");
  const std::size_t space = header.find(' ');
  const std::size_t start = header.find_first_not_of(' ', space);
  if (start == std::string_view::npos || lower_case(header.substr(0, space)) != scheme) return std::nullopt;
  return header.substr(start);
}

}  // namespace

// Digests are compared, because they have one length whatever the secret's is.
bool same_secret(std::string_view offered, std::string_view expected) {
  return CRYPTO_memcmp(sha256(offered).data(), sha256(expected).data(), SHA256_DIGEST_LENGTH) == 0;
}

bool has_basic_password(const Request& request, const std::string& password) {
  const auto encoded = authorization(request, "basic");
  const auto pair = encoded ? decode_base64(*encoded) : std::nullopt;
  if (!pair) return false;
  const std::size_t colon = pair->find(':');
  return colon != std::string::npos && same_secret(std::string_view(*pair).substr(colon + 1), password);
}

bool has_bearer_token(const Request& request, const std::string& token) {
  const auto offered = authorization(request, "bearer");
  return offered && same_secret(*offered, as_received_in_header(token));
}

std::string hmac_sha256(std::string_view key, std::string_view message) {
  Digest digest{};
  if (HMAC(EVP_sha256(), bytes_of(key), static_cast<int>(key.size()), bytes_of(message), message.size(), digest.data(),
           nullptr) == nullptr) {
    throw std::runtime_error("HMAC-SHA256 failed");
  }
  return {digest.begin(), digest.end()};
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string bytes;
  return absl::Base64Unescape(text, &bytes) && !bytes.empty() ? std::optional(bytes) : std::nullopt;
}

}  // namespace stackvend::web
