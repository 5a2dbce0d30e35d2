#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <random>

#include "tests/gitsync/served.hpp"

using namespace stackvend::git;
using testing::Served;

TEST_CASE_METHOD(Served, "trees are read without a checkout, sorted by name and with their modes") {
  shell("mkdir a; echo inner > a/x; echo dot > a.b; ln -s a.b link; echo run > run; chmod +x run");
  const Id pushed = author_pushes("empty", "");
  fetch(clone, remote, {"main"}, {});
  const Id tree = clone.commit(pushed).tree;
  std::vector<std::pair<std::string, Mode>> seen;
  for (const TreeEntry& entry : clone.list(tree)) seen.emplace_back(entry.name, entry.mode);
  CHECK(seen == decltype(seen){{"a", Mode::Directory},
                               {"a.b", Mode::File},
                               {"empty", Mode::File},
                               {"link", Mode::Symlink},
                               {"run", Mode::Executable}});
  const Id file = clone.child(clone.child(tree, "a")->id, "x")->id;
  CHECK(clone.read(file) == "inner\n");
  CHECK(clone.size(file) == 6);
  CHECK(file == blob_id("inner\n"));
  CHECK(clone.child(tree, "empty")->id == blob_id(""));
  CHECK_FALSE(clone.child(tree, "missing"));
  CHECK_THROWS_AS(clone.read(blob_id("never written")), Failure);
}

TEST_CASE_METHOD(Served, "a walk follows first parents and reads trailers") {
  const Id first = author_pushes("a", "1");
  const Id side = shell("git checkout -qb side; git commit -q --allow-empty -m Side; git rev-parse HEAD");
  shell(
      "git checkout -q main; git merge -q --no-ff side -m Merge -m 'Not: a trailer' -m 'Key: value'; git push -q "
      "origin main");
  const Id merge = fetch(clone, remote, {"main"}, {}).at("main");
  std::vector<Id> seen;
  clone.walk(merge, [&](const Commit& commit) { return seen.push_back(commit.id), true; });
  CHECK(seen == std::vector{merge, first});
  CHECK(clone.commit(merge).trailers == std::map<std::string, std::string>{{"Key", "value"}});
  CHECK(clone.contains(merge, side));
  CHECK_FALSE(clone.contains(first, side));
}

TEST_CASE_METHOD(Served, "changing a tree step by step equals writing it from scratch") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const std::array folders{"", "a/", "a/b/", "a.b/", "a-b/c/", "a0/"};
  PathChanges all;
  std::optional<Id> tree;
  for (int step = 0; step < 200; ++step) {
    PathChanges changes;
    for (int i = 0; i < 4; ++i) {
      const std::string path = std::format("{}f{}", folders.at(random() % folders.size()), random() % 2);
      all[path] = changes[path] = random() % 2 == 0 ? std::optional(std::to_string(step)) : std::nullopt;
    }
    tree = clone.write_tree(tree, changes);
    REQUIRE(tree == clone.write_tree(std::nullopt, all));
  }
}

TEST_CASE_METHOD(Served, "a written tree is the one that Git writes") {
  const Id base = author_pushes("gone/deep/last", "x");
  fetch(clone, remote, {"main"}, {});
  const Id ours =
      commit(base, {{"gone/deep/last", std::nullopt}, {"a/b", "1\n"}, {"a.b", "2\n"}, {"no/such", std::nullopt}});
  CHECK(clone.commit(ours).tree ==
        shell("rm -r gone; mkdir a; echo 1 > a/b; echo 2 > a.b; git add -A; git write-tree"));
  CHECK_THROWS_AS(commit(base, {{"a/../b", "x"}}), Failure);
  CHECK_THROWS_AS(commit(base, {{".git/config", "x"}}), Failure);
}

TEST_CASE_METHOD(Served, "a graft replaces the named folders and nothing else") {
  const Id base = clone.write_tree(std::nullopt, {{"keep", "1"}, {"a/old", "1"}, {"b/old", "1"}});
  const Id donor = clone.write_tree(std::nullopt, {{"keep", "2"}, {"a/new", "2"}});
  CHECK(clone.graft(base, donor, {"a", "b"}) == clone.write_tree(std::nullopt, {{"keep", "1"}, {"a/new", "2"}}));
}

TEST_CASE_METHOD(Served, "someone's own repository resolves revisions and refuses writes") {
  const Id first = author_pushes("sub/a", "1");
  shell("git tag -am Tag v1");
  const Id second = author_pushes("sub/a", "2");
  Repository own = Repository::open_read_only(folder / "work" / "sub");
  CHECK(own.resolve("origin/main") == second);
  CHECK(own.resolve("v1") == first);
  CHECK(own.resolve("HEAD~1") == first);
  CHECK_FALSE(own.resolve("no-such-branch"));
  CHECK_THROWS_AS(own.write_tree(std::nullopt, {{"a", "1"}}), Failure);
  CHECK_THROWS_AS(own.set_reference("refs/heads/x", first), Failure);
  CHECK_THROWS_AS(fetch(own, remote, {"main"}, {}), Failure);
}

TEST_CASE_METHOD(Served, "a lock left by a killed process does not wedge the clone") {
  const Id id = commit(std::nullopt, {{"a", "1"}});
  std::ofstream(folder / "clone.git" / "refs" / "kept.lock") << "";
  CHECK_THROWS_AS(clone.set_reference("refs/kept", id), Failure);
  clone = Repository::open_clone(folder / "clone.git");
  clone.set_reference("refs/kept", id);
  CHECK(clone.resolve("refs/kept") == id);
}

TEST_CASE_METHOD(Served, "a stored file that is not what its ID says is damage") {
  commit(std::nullopt, {{"a", "one"}, {"b", "two"}});
  const auto stored = [](const Id& id) { return "../clone.git/objects/" + id.substr(0, 2) + "/" + id.substr(2); };
  shell("cp -f " + stored(blob_id("one")) + " " + stored(blob_id("two")));
  CHECK(clone.read(blob_id("one")) == "one");
  CHECK_THROWS_AS(clone.read(blob_id("two")), Damage);
  CHECK_FALSE(clone.is_sound({}));
}

TEST_CASE_METHOD(Served, "a merge gives the tree that Git gives") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  const auto edit = [&](const std::optional<Id>& parent, int files) {
    PathChanges changes;
    for (; files > 0; --files) {
      std::string path;
      for (auto depth = random() % 3; depth > 0; --depth) path += std::format("d{}/", random() % 3);
      changes[path + std::format("f{}", random() % 2)] =
          random() % 3 == 0 ? std::nullopt : std::optional(std::to_string(random()));
    }
    return commit(parent, changes);
  };
  int conflicts = 0;
  constexpr int kMerges = 60;
  for (int round = 0; round < kMerges; ++round) {
    const Id base = edit(std::nullopt, 12), ours = edit(base, 3), theirs = edit(base, 3);
    const Merge merged = clone.merge(ours, theirs);
    conflicts += merged.conflicts.empty() ? 0 : 1;
    CHECK(merged.tree.value_or("conflict") ==
          shell(std::format("tree=$(git -C ../clone.git merge-tree --write-tree {} {}) || tree=conflict; echo $tree",
                            ours, theirs)));
  }
  CHECK((conflicts > 0 && conflicts < kMerges / 2));
}

TEST_CASE("a credential in a URL is recognised") {
  CHECK(has_secret("https://user:token@example.org/r.git"));
  CHECK(has_secret("https://token@example.org/r.git"));
  CHECK(has_secret("ssh://git:password@example.org/r.git"));
  CHECK_FALSE(has_secret("ssh://git@example.org:22/r.git"));
  CHECK_FALSE(has_secret("git@example.org:team/r.git"));
  CHECK_FALSE(has_secret("https://example.org/team@x/r.git"));
}
