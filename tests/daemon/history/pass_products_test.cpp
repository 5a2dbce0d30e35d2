#include "daemon/history/pass_products.hpp"

#include <catch2/catch_test_macros.hpp>
#include <format>

#include "tests/store/fixture.hpp"

namespace stackvend {
namespace {

TEST_CASE_METHOD(store::testing::Fixture, "a tree as wide as the fleet is rewritten no more often as the fleet grows") {
  const DriftTracker drift(store, {}, {});
  for (const int requests : {200, 600}) {
    PassProducts products(folder.path(), drift);
    PassResult result;
    git::PathChanges all;
    for (int number = 0; number < requests; ++number) {
      const Changes changes{{std::format("f{}", number), std::to_string(number)}};
      result.receipts.push_back(products.take(changes, {}));
      all.insert(changes.begin(), changes.end());
    }
    products.close(result);

    const std::filesystem::path directory = folder.path() / std::to_string(requests);
    git::Repository clone = git::Repository::open_clone(directory);
    const auto tree = products.write_tree(clone, std::nullopt, {}, /*fewest_at_once=*/5);
    const auto objects = std::ranges::count_if(std::filesystem::recursive_directory_iterator(directory / "objects"),
                                               [](const auto& entry) { return entry.is_regular_file(); });
    CHECK(objects - requests == 20);
    CHECK(tree == clone.write_tree(std::nullopt, all));
  }
}

}  // namespace
}  // namespace stackvend
