#include "daemon/demo/demo.hpp"

#include <cstdlib>
#include <format>
#include <fstream>
#include <iostream>
#include <system_error>

#include "daemon/clock.hpp"
#include "daemon/demo/demo_ladder.hpp"
#include "daemon/demo/simulated_cluster.hpp"
#include "daemon/errors.hpp"
#include "daemon/serve.hpp"
#include "embedded/example_files.hpp"
#include "gitsync/repository.hpp"
#include "render/base/time.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

constexpr auto kSandboxLifetime = std::chrono::minutes(15);

// The given directory, or a temporary one that goes with this object.
class Workspace {
 public:
  explicit Workspace(const fs::path& given) : temporary_(given.empty()) {
    std::string name = temporary_ ? fs::temp_directory_path() / "stackvend-demo-XXXXXX" : given;
    if (temporary_ && mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "make a directory for the demo");
    fs::create_directories(name);
    path_ = fs::canonical(name);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    if (temporary_) fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  bool temporary_;
  fs::path path_;
};

// It is inside its warning window from the start, and expires while someone is still looking.
std::string sandbox_request(Time start) {
  return std::format(R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: trialsandbox
spec:
  displayName: Trial sandbox
  slug: trialsandbox
  organization: americas
  region: prod-us-central-0
  usage: development
  incidentIntegration:
    enabled: true
    profile: on-call
  expiry:
    expiresAt: "{}"
)",
                     format_time(start + kSandboxLifetime));
}

git::PathChanges first_commit(Time start) {
  git::PathChanges files;
  for (const auto& [path, content] : embedded::example_files()) files.emplace(path, std::string(content));
  files.emplace("enabled/trial/stack.yaml", sandbox_request(start));
  files.emplace("enabled/storefront/ladder.yaml", demo::ladder_request());
  return files;
}

void seed(const fs::path& directory, const std::string& branch, const git::Signature& author) {
  auto repository = git::Repository::open_clone(directory);
  const std::string reference = "refs/heads/" + branch;
  if (repository.resolve(reference)) return;
  const git::Id tree = repository.write_tree(std::nullopt, first_commit(author.time));
  repository.set_reference(reference,
                           repository.write_commit(tree, std::nullopt, author, "Request the first stacks\n"));
  // So that a clone checks the branch out.
  std::ofstream(directory / "HEAD") << "ref: " << reference << '\n';
}

void print_welcome(const std::string& address, const fs::path& repository, const fs::path& content) {
  std::cout << std::format(
                   "Status page: {0}\n"
                   "Repository:  {1}\n"
                   "Content:     {2}\n"
                   "\n"
                   "Argo CD, the cluster and Grafana Cloud are simulated. To change a request:\n"
                   "  git clone '{1}' /tmp/requests && cd /tmp/requests\n"
                   "  edit a file under enabled/, then: git commit -am 'Try it' && git push\n"
                   "The manifests are on the branch \"rendered\". To promote along the ladder \"storefront\":\n"
                   "  git clone '{2}' /tmp/content && cd /tmp/content\n"
                   "  git push origin origin/staging:production\n"
                   "A push to its branch \"development\" makes staging drift. Ctrl-C ends the demo.\n",
                   address, repository.string(), content.string())
            << std::flush;
}

}  // namespace

int run_demo(const DemoOptions& options) {
  ServeSettings settings{.poll = std::chrono::seconds(1), .simulated = true};
  settings.listen = parse_address("listen", options.listen);

  const Workspace workspace(options.directory);
  const fs::path repository = workspace.path() / "requests.git";
  const fs::path content = workspace.path() / "content.git";
  const git::Signature author{"stackvend demo", "demo@localhost", wall_clock()};
  seed(repository, settings.sync.render.source_branch, author);
  settings.sync.content.hosts.push_back(demo::content_host(content, author));
  settings.sync.source.url = repository;
  settings.sync.state = workspace.path() / "state";

  const auto cluster = demo::simulated_cluster(repository, settings.sync.output_branch);
  serve(settings, cluster.get(), shutdown_token(),
        [&](const std::string& address) { print_welcome(address, repository, content); });
  return static_cast<int>(ExitCode::Done);
}

}  // namespace stackvend
