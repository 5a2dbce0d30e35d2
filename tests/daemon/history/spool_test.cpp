#include "daemon/history/spool.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "tests/store/fixture.hpp"

namespace stackvend {
namespace {

using store::testing::ScratchFolder;

TEST_CASE("a spool gives back what it was given, from memory or from a file without a name") {
  const ScratchFolder folder;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): seeded on purpose
  for (const std::size_t most_in_memory : {0, 100, 1'000'000}) {
    Spool spool(folder.path(), most_in_memory);
    std::vector<std::pair<Spool::Extent, std::string>> given;
    for (int count = 0; count < 300; ++count) {
      std::string bytes(random() % 4 == 0 ? 0 : random() % 200, '\0');
      for (char& byte : bytes) byte = static_cast<char>(random());
      given.emplace_back(spool.put(bytes), bytes);
      const auto& [extent, expected] = given[random() % given.size()];
      REQUIRE(spool.get(extent) == expected);
    }
    CHECK(std::filesystem::is_empty(folder.path()));
  }
}

TEST_CASE("a spool needs its directory only beyond its limit, and then says so") {
  const ScratchFolder folder;
  Spool spool(folder.path() / "missing", 4);
  CHECK(spool.get(spool.put("four")) == "four");
  CHECK_THROWS_AS(spool.put("more"), std::system_error);
}

}  // namespace
}  // namespace stackvend
