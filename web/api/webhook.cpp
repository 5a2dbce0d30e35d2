#include "web/api/webhook.hpp"

#include <absl/strings/escaping.h>
#include <algorithm>
#include <array>
#include <charconv>

#include "web/http/credentials.hpp"

namespace stackvend::web {
namespace {

struct SignatureHeader {
  const char* name;
  std::string_view prefix;
};

// GitHub and Gitea put SHA-1 in X-Hub-Signature, which is never accepted. Bitbucket puts SHA-256 there.
constexpr std::array signature_headers{
    SignatureHeader{"x-hub-signature-256", "sha256="}, SignatureHeader{"x-hub-signature", "sha256="},
    SignatureHeader{"x-gitea-signature", ""}, SignatureHeader{"x-forgejo-signature", ""}};

bool signs(const Request& delivery, const std::string& secret, std::string_view content) {
  const std::string digest = absl::BytesToHexString(hmac_sha256(secret, content));
  return std::ranges::any_of(signature_headers, [&](const SignatureHeader& header) {
    return same_secret(lower_case(delivery.header(header.name)), std::string(header.prefix) + digest);
  });
}

// Gitea and Forgejo sign a form's decoded field, where GitHub signs the encoded body.
bool signs_form_payload(const Request& delivery, const std::string& secret) {
  if (!lower_case(delivery.header("content-type")).starts_with("application/x-www-form-urlencoded")) return false;
  const auto fields = parse_form(delivery.body);
  const auto payload = fields.find("payload");
  return payload != fields.end() && signs(delivery, secret, payload->second);
}

bool has_gitlab_token(const Request& delivery, const std::string& secret) {
  return same_secret(delivery.header("x-gitlab-token"), as_received_in_header(secret));
}

bool is_recent(std::string_view timestamp, std::chrono::sys_seconds now) {
  std::int64_t seconds = 0;
  std::from_chars(timestamp.data(), timestamp.data() + timestamp.size(), seconds);
  const std::chrono::sys_seconds signed_at{std::chrono::seconds(seconds)};
  return signed_at >= now - std::chrono::minutes(5) && signed_at <= now + std::chrono::minutes(5);
}

bool has_gitlab_signature(const Request& delivery, std::string_view secret) {
  constexpr std::string_view key_prefix = "whsec_";
  constexpr std::string_view version = "v1,";
  const std::string_view offered = delivery.header("webhook-signature");
  const auto key = secret.starts_with(key_prefix) ? decode_base64(secret.substr(key_prefix.size())) : std::nullopt;
  if (offered.empty() || !key) return false;

  std::string content(delivery.header("webhook-id"));
  content.append(".").append(delivery.header("webhook-timestamp")).append(".").append(delivery.body);
  const std::string digest = hmac_sha256(*key, content);
  return std::ranges::any_of(split(offered, ' '), [&](std::string_view entry) {
    const auto signature = entry.starts_with(version) ? decode_base64(entry.substr(version.size())) : std::nullopt;
    return signature && same_secret(*signature, digest);
  });
}

}  // namespace

Delivery judge_delivery(const Request& delivery, const std::string& secret, std::chrono::sys_seconds now) {
  if (secret.empty()) return Delivery::Unproven;  // it would equal a missing header
  if (has_gitlab_token(delivery, secret) || has_basic_password(delivery, secret) ||
      signs(delivery, secret, delivery.body) || signs_form_payload(delivery, secret))
    return Delivery::Authentic;
  if (!has_gitlab_signature(delivery, secret)) return Delivery::Unproven;
  return is_recent(delivery.header("webhook-timestamp"), now) ? Delivery::Authentic : Delivery::Stale;
}

}  // namespace stackvend::web
