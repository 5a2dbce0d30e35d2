#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "gitsync/remote.hpp"

namespace stackvend {

struct GitHubApp {
  std::string id;  // the client ID or the app ID
  std::int64_t installation = 0;
  std::filesystem::path key_file;                  // read at each renewal
  std::map<std::string, std::string> permissions;  // a token asks for no more than it needs
  std::string api_url;
};

// Issues the installation's access tokens, and renews each halfway through its life. Throws UsageError for a bad URL.
std::shared_ptr<git::TokenIssuer> installation_tokens(GitHubApp app);

}  // namespace stackvend
