#include <catch2/catch_test_macros.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

// A valid stack that weighs about this many KiB.
std::string heavy_stack(const std::string& slug, std::size_t kibibytes) {
  return request_text("GrafanaCloudStackRequest", slug, stack_spec(slug)) + "#" + std::string(kibibytes << 10U, 'x');
}

void add_junk(World& world, int count) {
  for (int number = 0; number < count; ++number)
    world.files[std::format("enabled/junk{}/a.yaml", number)] = "#" + std::string(3U << 20U, 'x');
}

std::size_t refused_for_size(const World& world) { return std::ranges::count(world.errors(), "RepositoryTooLarge"); }

TEST_CASE("heavy directories share one allowance, and the lighter and the established are served first") {
  World world;
  world.compares_with_undivided = true;
  world.files["enabled/old/request.yaml"] = heavy_stack("old", 2500);
  world.publish();

  add_junk(world, 16);
  world.files["enabled/light/request.yaml"] = heavy_stack("light", 300);
  world.files["enabled/new/request.yaml"] = heavy_stack("new", 2500);
  world.publish();
  CHECK(refused_for_size(world) == 17);
  for (const char* slug : {"old", "light"}) CHECK(world.status(slug).phase == Phase::Progressing);
  CHECK(world.manifest("Stack/new").is_null());

  std::erase_if(world.files, [](const auto& file) { return file.first.starts_with("enabled/junk"); });
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.status("new").phase == Phase::Progressing);
}

TEST_CASE("a directory that loses its share keeps what is published") {
  World world;
  world.compares_with_undivided = true;
  for (int number = 0; number < 12; ++number) world.stack(std::format("junk{}", number));
  world.publish();
  const FileMap published = world.manifests();
  add_junk(world, 12);
  world.publish();
  CHECK(refused_for_size(world) == 12);
  CHECK(world.manifests() == published);
}

}  // namespace
}  // namespace stackvend::test
