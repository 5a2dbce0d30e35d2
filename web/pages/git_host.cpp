#include "web/pages/views.hpp"

#include <algorithm>
#include <cctype>
#include <format>

namespace stackvend::web::pages {
namespace {

bool is_host(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view(".-:[]").find(static_cast<char>(byte)) != std::string_view::npos;
  });
}

std::string_view commit_route(std::string_view host) {
  if (host == "bitbucket.org") return "commits";
  return host.find("gitlab") == std::string_view::npos ? "commit" : "-/commit";
}

}  // namespace

std::string commit_url_of(std::string_view repository) {
  std::string_view scheme = "ssh";
  char before_path = ':';  // as in git@host:path
  if (const auto end = repository.find("://"); end != std::string_view::npos) {
    scheme = repository.substr(0, end);
    repository.remove_prefix(end + 3);
    before_path = '/';
  }
  const auto host_end = repository.find(before_path);
  if (host_end == std::string_view::npos || (scheme != "ssh" && scheme != "https" && scheme != "http")) return "";

  std::string_view host = repository.substr(0, host_end);
  host.remove_prefix(host.rfind('@') + 1);
  if (scheme == "ssh") {
    scheme = "https";
    host = host.substr(0, host.find(':'));
  }
  std::string_view path = repository.substr(host_end + 1);
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(".git")) path.remove_suffix(4);
  if (!is_host(host) || path.empty()) return "";
  return std::format("{}://{}/{}/{}/{{commit}}", scheme, host, path, commit_route(host));
}

}  // namespace stackvend::web::pages
