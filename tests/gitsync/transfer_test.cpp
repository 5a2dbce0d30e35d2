#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>
#include <thread>

#include "tests/gitsync/served.hpp"

using namespace stackvend::git;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using testing::Listener;
using testing::Served;
using Outcome = PushResult::Outcome;

namespace {

std::ptrdiff_t count_entries(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

Remote remote_at(const Listener& listener) { return {std::format("git://127.0.0.1:{}/r.git", listener.port)}; }

void wait_for_abandoned_transfers() {
  for (int tries = 0; tries < 3000 && transfers_running(); ++tries) std::this_thread::sleep_for(10ms);
  REQUIRE_FALSE(transfers_running());
}

}  // namespace

TEST_CASE_METHOD(Served, "a fetch reports the remote's heads, also after a rewind or a deletion") {
  CHECK(fetch(clone, remote, {"main"}, {}).empty());
  const Id first = author_pushes("a", "1");
  const Id second = author_pushes("a", "2");
  shell("git push -q origin main:other");
  CHECK(fetch(clone, remote, {"main", "other", "absent"}, {}) == Heads{{"main", second}, {"other", second}});
  shell("git push -qf origin HEAD~1:refs/heads/main :other");
  CHECK(fetch(clone, remote, {"main", "other"}, {}) == Heads{{"main", first}});
}

TEST_CASE_METHOD(Served, "a repository that cannot be read is a failure, not an empty one") {
  CHECK_THROWS_AS(fetch(clone, {remote.url + ".missing"}, {"main"}, {}), Failure);
}

TEST_CASE_METHOD(Served, "a push lands only on the expected head") {
  const Id first = commit(std::nullopt, {{"a", "1"}});
  const Id second = commit(first, {{"a", "2"}});
  const Id third = commit(second, {{"a", "3"}});
  REQUIRE(push(clone, remote, {"out", std::nullopt, second}, {}).outcome == Outcome::Done);
  REQUIRE(head("out") == second);

  SECTION("unchanged") {
    CHECK(push(clone, remote, {"out", second, third}, {}).outcome == Outcome::Done);
    CHECK(head("out") == third);
  }
  SECTION("created meanwhile") {
    CHECK(push(clone, remote, {"out", std::nullopt, third}, {}).outcome == Outcome::Moved);
    CHECK(head("out") == second);
  }
  SECTION("rewound") {
    shell("git -C ../served.git update-ref refs/heads/out " + first);
    CHECK(push(clone, remote, {"out", second, third}, {}).outcome == Outcome::Moved);
    CHECK(head("out") == first);
  }
  SECTION("deleted") {
    shell("git -C ../served.git update-ref -d refs/heads/out");
    CHECK(push(clone, remote, {"out", second, third}, {}).outcome == Outcome::Moved);
    CHECK(head("out").empty());
  }
  SECTION("moved to a commit that we lack") {
    const Id foreign = author_pushes("b", "1");
    shell("git push -qf origin main:out");
    CHECK(push(clone, remote, {"out", second, third}, {}).outcome == Outcome::Moved);
    CHECK(head("out") == foreign);
  }
  SECTION("moved during the push") {
    set_hook("update", "git update-ref refs/heads/out " + first);
    CHECK(push(clone, remote, {"out", second, third}, {}).outcome == Outcome::Rejected);
    CHECK(head("out") == first);
  }
  SECTION("refused by a hook") {
    set_hook("pre-receive", "printf 'protected\\033[0m branch\\n' >&2; exit 1");
    const PushResult result = push(clone, remote, {"out", second, third}, {});
    CHECK(result.outcome == Outcome::Rejected);
    CHECK(result.reason == "pre-receive hook declined: protected [0m branch");
    CHECK(head("out") == second);
  }
  SECTION("not a fast-forward") {
    CHECK_THROWS_AS(push(clone, remote, {"out", second, commit(first, {{"a", "other"}})}, {}), Failure);
    CHECK(head("out") == second);
  }
}

TEST_CASE_METHOD(Served, "a push reads no tree that it leaves alone") {
  const Id source = author_pushes("enabled/a", "1");
  fetch(clone, remote, {"main"}, {});
  const Id first = commit(std::nullopt, {{"units/a/file", "1"}, {"units/b/file", "2"}});
  REQUIRE(push(clone, remote, {"out", std::nullopt, first}, {}).outcome == Outcome::Done);
  const Id second = commit(first, {{"units/a/file", "3"}});
  const Id untouched = shell("git -C ../clone.git rev-parse " + first + ":units/b");
  REQUIRE(std::filesystem::remove(folder / "clone.git/objects" / untouched.substr(0, 2) / untouched.substr(2)));
  CHECK(push(clone, remote, {"out", first, second}, {}).outcome == Outcome::Done);
  CHECK(shell("git -C ../served.git show out:units/a/file out:units/b/file") == "32");
  CHECK(head("main") == source);
}

// With few names and contents, so that equal trees turn up in several places.
TEST_CASE_METHOD(Served, "whatever is pushed arrives whole") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  std::optional<Id> pushed, last;
  for (int step = 0; step < 60; ++step) {
    PathChanges changes;
    for (int files = 0; files < 3; ++files) {
      std::string path;
      for (auto depth = random() % 4; depth > 0; --depth) path += std::format("d{}/", random() % 2);
      changes[path + "file"] = random() % 3 == 0 ? std::nullopt : std::optional(std::to_string(random() % 2));
    }
    last = commit(last, changes);
    if (random() % 4 == 0) continue;
    REQUIRE(push(clone, remote, {"out", pushed, *last}, {}).outcome == Outcome::Done);
    pushed = last;
  }
  CHECK(head("out") == pushed);
  shell("git -C ../served.git fsck --no-dangling");
}

TEST_CASE_METHOD(Served, "a silent remote ends in a failure, and the next fetch works") {
  {
    const Listener silent;
    SECTION("by the timeout") {
      set_silence_timeout(100ms);
      CHECK_THROWS_WITH(fetch(clone, remote_at(silent), {"main"}, {}), ContainsSubstring("timed out"));
      set_silence_timeout(30s);
    }
    SECTION("by the deadline") {
      CHECK_THROWS_WITH(fetch(clone, remote_at(silent), {"main"}, {.deadline = 100ms}), ContainsSubstring("deadline"));
    }
    SECTION("at once, when many that passed their deadline still wait") {
      const auto attempt = [&] { fetch(clone, remote_at(silent), {"main"}, {.deadline = 20ms}); };
      for (int abandoned = 0; abandoned < 8; ++abandoned) CHECK_THROWS_WITH(attempt(), ContainsSubstring("within"));
      CHECK_THROWS_WITH(attempt(), ContainsSubstring("earlier transfers"));
    }
    SECTION("by a stop") {
      std::stop_source source;
      int connection = -1;
      std::thread stopper([&] {
        connection = accept(silent.descriptor, nullptr, nullptr);
        source.request_stop();
      });
      CHECK_THROWS_WITH(fetch(clone, remote_at(silent), {"main"}, {.stop = source.get_token()}),
                        ContainsSubstring("cancelled"));
      stopper.join();
      close(connection);
    }
  }
  wait_for_abandoned_transfers();
  const Id pushed = author_pushes("a", "1");
  CHECK(fetch(clone, remote, {"main"}, {}).at("main") == pushed);
}

TEST_CASE_METHOD(Served, "large changes are written as packs, and loose objects are packed in time") {
  const auto files = [](int first, int count) {
    PathChanges changes;
    for (int i = first; i < first + count; ++i) changes[std::format("d{}/f{}", i % 7, i)] = std::to_string(i);
    return changes;
  };
  const auto loose = [&] {
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(folder / "clone.git" / "objects"),
                                 [](const auto& entry) { return entry.path().filename().string().size() == 38; });
  };
  const Id at_once = clone.write_tree(std::nullopt, files(0, 10'500));
  CHECK(loose() == 0);
  std::optional<Id> in_steps;
  for (int first = 0; first < 10'500; first += 500) in_steps = clone.write_tree(in_steps, files(first, 500));
  CHECK(in_steps == at_once);

  for (int first = 20'000; first < 24'000; first += 500) in_steps = clone.write_tree(in_steps, files(first, 500));
  REQUIRE(loose() > 4000);
  for (int jobs = 0; jobs < 20; ++jobs) clone.upkeep();
  CHECK(loose() == 0);
  CHECK(clone.read(clone.child(clone.child(*in_steps, "d1")->id, "f20000")->id) == "20000");
  shell("git -C ../clone.git fsck --no-dangling");
}

TEST_CASE_METHOD(Served, "a pack may be larger than what is mapped of it") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  PathChanges changes;
  for (int file = 0; file < 4000; ++file) {
    std::string noise(6000, ' ');
    std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
    changes[std::format("d{}/f{}", file % 7, file)] = std::move(noise);
  }
  const Id tree = clone.write_tree(std::nullopt, changes);
  CHECK(clone.read(shell("git -C ../clone.git rev-parse " + tree + ":d2/f3999")) == changes.at("d2/f3999"));
}

TEST_CASE_METHOD(Served, "many small fetches leave few packs and descriptors, and lose no object") {
  const char* asked = std::getenv("STACKVEND_FETCHES");
  const int fetches = asked ? std::stoi(asked) : 100;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = 256;
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  const Id unreferenced = commit(std::nullopt, {{"kept", "1"}});
  const std::ptrdiff_t descriptors = count_entries("/proc/self/fd");
  Id last;
  for (int i = 0; i < fetches; ++i) {
    last = author_pushes("a", std::to_string(i));
    REQUIRE(fetch(clone, remote, {"main"}, {}).at("main") == last);
    clone.upkeep();
    REQUIRE(count_entries("/proc/self/fd") <= descriptors + 20);
    REQUIRE(count_entries(folder / "clone.git" / "objects" / "pack") / 2 <= 60);
  }
  int expected = fetches;
  clone.walk(last, [&](const Commit& commit) {
    CHECK(clone.read(clone.child(commit.tree, "a")->id) == std::to_string(--expected));
    return true;
  });
  CHECK(expected == 0);
  CHECK(clone.has_commit(unreferenced));
  shell("git -C ../clone.git fsck --no-dangling");
}
