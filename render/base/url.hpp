#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stackvend {

// Whether it is scheme://host[:port]..., with a host name and no user information, space or control character. This is
// a rule for requests, so it is not left to a parser whose later versions may take more or less.
bool is_plain_url(std::string_view url);

// A plain one whose scheme is https, and that has none of these characters.
inline bool is_https_url(std::string_view url, std::string_view without = "") {
  return url.starts_with("https://") && is_plain_url(url) && url.find_first_of(without) == std::string_view::npos;
}

struct Url {
  std::string scheme;
  std::string host;  // an IPv6 address keeps its brackets
  std::optional<int> port;
  std::string path;
  bool has_user = false;

  std::string authority() const { return port ? host + ":" + std::to_string(*port) : host; }
};

// As libcurl, which carries Git's requests, reads it.
std::optional<Url> parse_url(const std::string& text);

// Where a Git host shows a repository, from its HTTP or SSH address. The path has no slash or .git at either end.
std::optional<Url> web_address_of(std::string_view repository);

std::string percent_encode(std::string_view text);
// A percent sign that starts no escape stands for itself.
std::string percent_decode(std::string_view text);

}  // namespace stackvend
