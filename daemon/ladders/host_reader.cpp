#include "daemon/ladders/host_reader.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

LadderLook unlisted(const store::Ladder& ladder) {
  const std::optional<std::string> host = host_of(ladder.url);
  if (!host)
    return unread(ladder, "UrlUnusable",
                  "repository.url needs a valid port, and percent-encoding for spaces and special characters.");
  return unread(ladder, "HostNotListed",
                std::format("Nothing is read from {0} unless the daemon runs with --content-host {0}.", *host));
}

}  // namespace

HostReader::HostReader(std::optional<ContentHost> host, const ContentSettings& settings, const fs::path& state,
                       store::Store& store)
    : host_(std::move(host)),
      limits_{.deadline = settings.deadline, .most_bytes = settings.most_mebibytes << 20U},
      directory_(state / "content" / ("host-" + (host_ ? host_->name : ""))),
      store_(store) {}

void HostReader::look(const std::vector<store::Ladder>& ladders, const std::stop_token& stop) {
  if (!host_) {
    for (const store::Ladder& ladder : ladders) record(ladder, unlisted(ladder));
    return;
  }
  std::map<std::string, std::vector<store::Ladder>> by_clone;
  for (const store::Ladder& ladder : ladders) by_clone[git::blob_id(ladder.url) + ".git"].push_back(ladder);
  keep_only(by_clone);
  limits_.stop = stop;
  for (const auto& [name, sharing] : by_clone) {
    const git::Remote remote{host_->stand_in.empty() ? sharing.front().url : host_->stand_in.string(),
                             host_->credentials};
    ContentRepository& repository = repositories_.try_emplace(name, directory_ / name, remote).first->second;
    const std::vector<LadderLook> looks = repository.look(sharing, limits_);
    // A fetch that we cancelled says nothing about the host.
    if (stop.stop_requested()) return;
    for (std::size_t i = 0; i < sharing.size(); ++i) record(sharing[i], looks[i]);
  }
}

void HostReader::record(const store::Ladder& ladder, const LadderLook& looks) {
  store_.record_ladder_look(ladder, looks, wall_clock());
  const auto unknown = std::ranges::find_if(looks, [](const store::RungLook& look) { return !look.revision; });
  const std::string problem = unknown != looks.end() ? unknown->message : "";
  if (std::exchange(logged_[ladder.id], problem) != problem && !problem.empty())
    log::warning("a rung's revision is unknown",
                 {{"ladder", ladder.id.namespace_ + "/" + ladder.id.name}, {"reason", problem}});
}

void HostReader::keep_only(const std::map<std::string, std::vector<store::Ladder>>& by_clone) {
  std::erase_if(repositories_, [&](const auto& entry) { return !by_clone.contains(entry.first); });
  std::error_code ignored;  // the directory may not exist yet, and what stays is tried again at the next look
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, ignored))
    if (!by_clone.contains(entry.path().filename())) fs::remove_all(entry.path(), ignored);
}

std::vector<std::vector<store::Ladder>> by_host(const std::vector<store::Ladder>& ladders,
                                                const std::vector<ContentHost>& hosts) {
  std::vector<std::vector<store::Ladder>> groups(hosts.size() + 1);
  for (const store::Ladder& ladder : ladders) {
    const auto host = std::ranges::find(hosts, host_of(ladder.url).value_or(""), &ContentHost::name);
    groups[host - hosts.begin()].push_back(ladder);
  }
  return groups;
}

}  // namespace stackvend
