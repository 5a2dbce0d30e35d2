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
  const std::optional<Url> url = web_address_of(repository);
  if (!url) return "";
  return std::format("{}://{}/{}/{}/{{commit}}", url->scheme, url->authority(), url->path,
                     commit_route(url->authority()));
}

}  // namespace stackvend::web::pages
