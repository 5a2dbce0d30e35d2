#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "render/base/jobs.hpp"
#include "render/engine/incremental/sample.hpp"
#include "tests/support/consumers.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;

#ifdef NDEBUG
constexpr std::size_t kRuns = 64;
#else
constexpr std::size_t kRuns = 2;
#endif
constexpr int kStepsPerRun = 60;

// Few names, folders and namespaces, so that requests often meet.
class Run {
 public:
  explicit Run(std::size_t seed) : random_(seed) {
    world_.compares_with_undivided = true;
    world_.compares_plans = seed % 2 == 0;
    world_.fewest_divided = pick<std::size_t>({1, 2, 3, 100});
    world_.policy("{ladderPolicy: {maxStacks: 3}, removalLimit: 1, tokenRotation: {mode: Managed, maxConcurrent: 2}}");
    consumer_profile(world_);
    for (const char* slug : {"shop", "maps", "news"}) world_.stack(slug, "baselineDashboards: {enabled: false}");
    world_.settle();
  }

  // True if the pass left some request out.
  bool step() {
    if (one_in(2)) edit_source();
    if (one_in(8)) edit_policy();
    if (one_in(5)) edit_cluster();
    if (one_in(4)) world_.now += pick<std::chrono::seconds>({-1h, 1s, 4h, 100h, 560h});
    if (one_in(2)) world_.cluster.sync(world_.output, world_.now);
    if (one_in(2)) world_.cluster.run_controllers(world_.now);
    world_.cluster_reachable = !one_in(12);
    const MemoryTree before = world_.output;
    world_.pass();
    if (one_in(10)) world_.output = before;  // a push that was lost
    return world_.decided < world_.last.requests.size();
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }
  template <class Value>
  Value pick(const std::vector<Value>& values) {
    return values[random_() % values.size()];
  }
  std::string slug() { return pick<std::string>({"shop", "maps", "news", "rung"}); }

  std::string request() {
    const std::string stack = slug(), name = pick<std::string>({"eng", "ops", "shop"});
    const std::string space = one_in(6) ? "other" : "grafana-vending";
    const auto text = [&](const char* kind, const std::string& called, const std::string& spec) {
      return request_text(kind, called, yaml(spec), space);
    };
    switch (random_() % 8) {
      case 0:
      case 1:
        return text("GrafanaTeamAccess", name,
                    std::format("{{stackRef: {{name: {}}}, team: {{name: T{}}}}}", stack, random_() % 2));
      case 2:
        return text("GrafanaStackConsumer", "reader",
                    "{profile: reader, stack: {slug: central, region: prod-eu-west-0}}");
      case 3:
        return text(
            "GrafanaStackLadder", name,
            std::format(
                "{{organization: acme, region: prod-eu-west-0, promotionDirection: forward, repository: {{url: "
                "'https://git.example.org/a', path: d}}, "
                "rungs: [{{name: a, slug: {}, displayName: A, usage: development, branch: a, connectionRef: {{name: "
                "a}}}}, "
                "{{name: b, slug: top, displayName: B, usage: production, branch: b, connectionRef: {{name: b}}}}]}}",
                stack));
      case 4:
        return pick<std::string>(
            {"kind: [", "kind: Misspelt\nmetadata: {name: " + stack + "}\n", text("GrafanaTeamAccess", name, "{}")});
      default:
        return request_text(
            "GrafanaCloudStackRequest", stack,
            stack_spec(stack, pick<std::string>({"displayName: Other", "telemetryAccess: {enabled: false}",
                                                 "lifecycle: {externalResources: Delete}", "region: prod-us-east-0",
                                                 "expiry: {expiresAt: '2030-01-09T00:00:00Z'}"})),
            space);
    }
  }

  void edit_source() {
    const std::string folder = "enabled/" + pick<std::string>({"shop", "maps", "news", "one", "two", "three"});
    const std::string shared = "enabled/one/" + pick<std::string>({"a", "b", "c", "request"}) + ".yaml";
    switch (random_() % 16) {
      case 0:
      case 1:
        std::erase_if(world_.files, [&](const auto& file) { return file.first.starts_with(folder + "/"); });
        break;
      case 2:
        world_.files["enabled/overlay/kustomization.yaml"] = "resources: [../../base]\n";
        world_.files["base/kustomization.yaml"] = "resources: [request.yaml]\n";
        world_.files["base/request.yaml"] = request();
        break;
      case 3:
        if (world_.files.erase("enabled/stray.yaml") == 0 && one_in(3)) world_.files["enabled/stray.yaml"] = "a: b\n";
        break;
      case 4:
        world_.files.erase(shared);
        break;
      case 5:
        list_shared_files();
        break;
      case 6:
        world_.files[shared] = one_in(2) ? "# nothing\n" : request().append("\n---\n").append(request());
        break;
      case 7:
      case 8:
      case 9:
        world_.files[shared] = request();
        break;
      default:
        world_.files[folder + "/request.yaml"] = request();
    }
  }

  // In any order, and not all of them.
  void list_shared_files() {
    if (world_.files.erase("enabled/one/kustomization.yaml") > 0 && one_in(2)) return;
    Strings names;
    for (const auto& [path, text] : world_.files)
      if (path.starts_with("enabled/one/") && !one_in(5)) names.push_back(split(path, '/').back());
    std::ranges::shuffle(names, random_);
    world_.files["enabled/one/kustomization.yaml"] = "resources: [" + join(names, ", ") + "]\n";
  }

  void edit_policy() {
    if (world_.files.erase("platform/broken.yaml") > 0) return;
    const std::vector<RequestStatus>& requests = world_.last.requests;
    if (one_in(6)) {
      world_.files["platform/broken.yaml"] = "kind: [";
    } else if (one_in(2) || requests.empty()) {
      world_.policy(pick<std::string>({"maximumTokenLifetime: 600h", "maximumTokenLifetime: 720h", "removalLimit: 3"}));
    } else if (const RequestStatus status = pick(requests); status.decommission.authorization) {
      world_.files["platform/delete.yaml"] =
          policy_text("\n  deletionAuthorizations:\n    " + authorization_entry(*status.decommission.authorization));
    }
  }

  void edit_cluster() {
    Strings objects;
    for (const auto& [key, object] : world_.cluster.view().objects) objects.push_back(key.kind + "/" + key.name);
    if (objects.empty()) return;
    if (one_in(2))
      world_.cluster.erase(pick(objects));
    else
      world_.cluster.set_condition(pick(objects), pick<std::string>({"Ready", "Synced"}), "False");
  }

  std::mt19937_64 random_;
  World world_;
};

TEST_CASE("incremental passes give the same bytes as undivided passes from scratch") {
  std::atomic<std::size_t> partial = 0;
  in_parallel(kRuns, [&](std::size_t seed) {
    int step = 0;
    try {
      for (Run run(seed); step < kStepsPerRun; ++step) partial += run.step() ? 1 : 0;
    } catch (const std::exception& failure) {
      throw std::runtime_error(std::format("seed {}, step {}: {}", seed, step, failure.what()));
    }
  });
  CHECK(partial > kRuns * kStepsPerRun / 5);
}

TEST_CASE("a pass decides what changed, and what depends on that") {
  World world;
  world.compares_with_undivided = true;
  for (int number = 0; number < 16; ++number) world.stack(std::format("shop{}", number));
  world.request("GrafanaTeamAccess", "eng", "{stackRef: {name: shop1}, team: {name: Eng}}");
  world.settle();
  const auto decided = [&] {
    world.pass();
    const std::size_t count = world.decided;
    world.settle();
    return count;
  };
  CHECK(decided() == 0);
  world.stack("shop1", "displayName: Other");
  CHECK(decided() == 2);
  world.cluster.set_condition("Stack/shop2", "Ready", "False");
  CHECK(decided() == 1);
  world.policy("removalLimit: 2");
  CHECK(decided() == 17);
}

TEST_CASE("in a directory that many share, a pass decides only the file that changed") {
  const bool listed = GENERATE(false, true), heavy = GENERATE(false, true);
  World world;
  world.compares_with_undivided = true;
  world.fewest_divided = PassInput{.source = world.output, .observed = world.cluster.view()}.fewest_divided;
  const auto write = [&](const std::string& slug, const std::string& patch) {
    world.files["enabled/all/" + slug + ".yaml"] =
        request_text("GrafanaCloudStackRequest", slug, stack_spec(slug, patch)) + "#" +
        std::string(heavy ? 9000 : 1, 'x');
    if (!listed) return;
    std::string& kustomization = world.files["enabled/all/kustomization.yaml"] = "resources:\n";
    for (const auto& [path, text] : world.files)
      if (path.starts_with("enabled/all/shop")) kustomization += "- " + split(path, '/').back() + "\n";
  };
  for (int number = 10; number < 45; ++number) write(std::format("shop{}", number), "{}");
  world.publish();

  for (const auto& [slug, title] : {std::pair("shop20", "Other"), {"shop20", "Third"}, {"shop2", "New"}}) {
    write(slug, std::string("displayName: ") + title);
    world.pass();
    CHECK(world.decided == 1);
    CHECK(world.for_provider(std::string("Stack/") + slug).at("name") == title);
    world.publish();
  }
}

TEST_CASE("a sample of a large repository tells which kinds to observe") {
  World world;
  world.stack("shop");
  world.pass();
  CHECK_FALSE(sample_of(MemoryTree(world.files), world.settings, world.now, {}));
  for (int number = 0; number < 300; ++number) world.stack(std::format("shop{}", number));
  CHECK(sample_of(MemoryTree(world.files), world.settings, world.now, {}).value_or(Sample()).types ==
        world.last.types_in_use);
}

}  // namespace
}  // namespace stackvend::test
