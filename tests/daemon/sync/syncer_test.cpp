#include "daemon/sync/syncer.hpp"

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <future>

namespace stackvend {
namespace {

TEST_CASE("a pass needs none of the connections that the page's readers hold") {
  const auto folder = std::filesystem::temp_directory_path() / ("stackvend-syncer-" + std::to_string(getpid()));
  std::filesystem::create_directories(folder);
  {
    git::Repository remote = git::Repository::open_clone(folder / "requests.git");
    const git::Id tree = remote.write_tree(std::nullopt, {{"enabled/README.md", "Requests\n"}});
    remote.set_reference("refs/heads/main", remote.write_commit(tree, std::nullopt, {"A", "a@example.org"}, "Start"));
    Syncer syncer({.source = {(folder / "requests.git").string()}, .state = folder / "state"}, {});

    std::future<CycleResult> cycle;
    std::vector<store::Snapshot> held;
    held.reserve(8);
    for (int reader = 0; reader < 8; ++reader) held.push_back(syncer.store().read());
    cycle = std::async(std::launch::async, [&] { return syncer.cycle(Fetch::Always); });
    CHECK(cycle.wait_for(std::chrono::seconds(60)) == std::future_status::ready);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace stackvend
