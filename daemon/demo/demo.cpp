#include "daemon/demo/demo.hpp"

#include <format>
#include <fstream>
#include <iostream>

#include "daemon/demo/seeds.hpp"
#include "daemon/demo/simulated_cluster.hpp"
#include "daemon/serve/serve.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/files.hpp"
#include "daemon/support/process.hpp"
#include "gitsync/repository.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

void seed(const fs::path& directory, const std::string& branch, const git::Signature& author) {
  auto repository = git::Repository::open_clone(directory);
  const std::string reference = "refs/heads/" + branch;
  if (repository.resolve(reference)) return;
  std::optional<git::Id> tree;
  std::optional<git::Id> head;
  for (const demo::SeedCommit& commit : demo::seed_commits(author.time)) {
    tree = repository.write_tree(tree, commit.files);
    head = repository.write_commit(*tree, head, author, commit.subject + "\n");
  }
  // So that a clone checks the branch out.
  std::ofstream(directory / "HEAD") << "ref: " << reference << '\n';
  // Last, as it marks the seeding as done.
  repository.set_reference(reference, *head);
}

void print_welcome(const std::string& address, const fs::path& repository, const fs::path& content) {
  std::cout
      << std::format(
             "Status page: {0}\n"
             "Repository:  {1}\n"
             "Content:     {2}\n"
             "\n"
             "Argo CD, the cluster and Grafana Cloud are simulated. To change a request:\n"
             "  git clone --no-local '{1}' /tmp/requests && cd /tmp/requests\n"
             "  edit a file under enabled/, then: git commit -am 'Try it' && git push\n"
             "The manifests are on the branch \"rendered\". Of the sample requests, two are wrong on purpose, for\n"
             "you to mend: enabled/support and enabled/maps. To promote along their ladder \"storefront\":\n"
             "  git clone --no-local '{2}' /tmp/content && cd /tmp/content\n"
             "  git push origin origin/staging:production\n"
             "A push to its branch \"development\" makes staging drift. Ctrl-C ends the demo.\n",
             address, repository.string(), content.string())
      << std::flush;
}

}  // namespace

int run_demo(const DemoOptions& options) {
  ServeSettings settings{.poll = std::chrono::seconds(1), .simulated = true};
  settings.listen = parse_address("listen", options.listen);

  const Workspace workspace("stackvend-demo", options.directory);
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
