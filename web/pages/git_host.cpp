#include "web/pages/views.hpp"

#include <absl/strings/strip.h>
#include <format>

namespace stackvend::web::pages {
namespace {

std::string_view commit_route(std::string_view host) {
  if (host == "bitbucket.org") return "commits";
  return host.find("gitlab") == std::string_view::npos ? "commit" : "-/commit";
}

}  // namespace

std::string commit_url_of(std::string_view repository) {
  // As in git@host:path.
  const bool is_short = repository.find("://") == std::string_view::npos;
  const std::size_t colon = repository.find(':');
  if (colon == std::string_view::npos) return "";
  std::optional<Url> url =
      parse_url(is_short ? std::format("ssh://{}/{}", repository.substr(0, colon), repository.substr(colon + 1))
                         : std::string(repository));
  if (url && url->scheme == "ssh") url = Url{"https", url->host, std::nullopt, url->path};
  if (!url || (url->scheme != "https" && url->scheme != "http")) return "";
  std::string_view path = url->path;
  while (absl::ConsumePrefix(&path, "/")) {
  }
  path = absl::StripSuffix(absl::StripSuffix(path, "/"), ".git");
  return path.empty() ? ""
                      : std::format("{}://{}/{}/{}/{{commit}}", url->scheme, url->authority(), path,
                                    commit_route(url->authority()));
}

}  // namespace stackvend::web::pages
