#pragma once

#include "daemon/ladders/content_hosts.hpp"
#include "daemon/ladders/content_repository.hpp"
#include "store/store.hpp"

namespace stackvend {

// Looks at the ladders of one host, and records what it finds. For one thread at a time.
class HostReader {
 public:
  // Without a host, it takes the ladders that no listed host serves, and connects to nothing.
  HostReader(std::optional<ContentHost> host, const ContentSettings& settings, const std::filesystem::path& state,
             store::Store& store);

  // `ladders` are all of the host's: the clone of any other repository is deleted.
  void look(const std::vector<store::Ladder>& ladders, const std::stop_token& stop);

 private:
  void record(const store::Ladder& ladder, const LadderLook& looks);
  void keep_only(const std::map<std::string, std::vector<store::Ladder>>& by_clone);

  std::optional<ContentHost> host_;
  git::Limits limits_;
  std::filesystem::path directory_;
  store::Store& store_;
  std::map<std::string, ContentRepository> repositories_;  // by the name of the clone
  std::map<store::RequestId, std::string> logged_;         // each ladder's last problem
};

// The ladders of each of `hosts`, in that order, and then the rest.
std::vector<std::vector<store::Ladder>> by_host(const std::vector<store::Ladder>& ladders,
                                                const std::vector<ContentHost>& hosts);

}  // namespace stackvend
