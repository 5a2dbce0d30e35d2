#include "daemon/demo/simulated_cluster.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "daemon/demo/provider.hpp"
#include "daemon/support/log.hpp"
#include "gitsync/repository.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/provider/object_parser.hpp"
#include "render/provider/types.hpp"

namespace stackvend::demo {
namespace {

constexpr auto tick = std::chrono::milliseconds(500);

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

struct Applied {
  std::string directory;
  Json manifest;
  Json live;
  Json generated;  // what an ExternalSecret has made, and takes along when it goes
};

struct Branch {
  std::set<std::string> directories;
  std::map<ObjectKey, Applied> objects;
};

void read_directory(const git::Repository& repository, const git::Id& tree, const std::string& path, Branch& branch) {
  branch.directories.insert(path);
  for (const git::TreeEntry& entry : repository.list(tree)) {
    if (entry.mode == git::Mode::Directory) read_directory(repository, entry.id, path + "/" + entry.name, branch);
    if (entry.mode != git::Mode::File || !entry.name.ends_with(".yaml")) continue;
    for (const Json& manifest : parse_yaml(repository.read(entry.id), entry.name).documents)
      if (const auto parsed = cut_down(manifest)) branch.objects[parsed->key] = {path, manifest};
  }
}

Branch read_branch(const git::Repository& repository, const git::Id& commit) {
  Branch branch;
  const auto manifests = repository.child(repository.commit(commit).tree, "manifests");
  if (manifests && manifests->mode == git::Mode::Directory) read_directory(repository, manifests->id, "", branch);
  return branch;
}

// As under deploy/argocd: by the live object's annotation, and never when its whole directory vanishes.
bool is_pruned(const Applied& object, const Branch& branch) {
  const Json::json_pointer options("/metadata/annotations/argocd.argoproj.io~1sync-options");
  const bool guarded =
      object.live.contains(options) && object.live.at(options).dump().find("Prune=false") != std::string::npos;
  return !guarded && branch.directories.contains(object.directory);
}

class SimulatedCluster : public ClusterSource {
 public:
  SimulatedCluster(std::filesystem::path repository, const std::string& branch)
      : repository_(std::move(repository)),
        reference_("refs/heads/" + branch),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  bool follow(const std::set<ResourceType>& /*types*/, const Patience& /*patience*/) override { return false; }
  std::shared_ptr<const Observation> snapshot() const override {
    const std::scoped_lock lock(view_mutex_);
    return view_;
  }
  void on_change(std::function<void()> callback) override {
    const std::scoped_lock lock(callback_mutex_);
    callback_ = std::move(callback);
  }
  std::optional<std::string> cluster_uid(const Patience& /*patience*/) override { return "simulated"; }
  ClusterHealth health() const override { return {.source = "simulated", .last_contact = now()}; }

 private:
  void run(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      try {
        sync();
        reconcile();
      } catch (const std::exception& error) {
        log::warning("the simulated cluster cannot follow the output branch", {{"error", error.what()}});
      }
      std::condition_variable_any().wait_for(lock, stop, tick, [] { return false; });
    }
  }

  void sync() {
    const auto repository = git::Repository::open_read_only(repository_);
    const auto head = repository.resolve(reference_);
    if (!head || *head == synced_commit_) return;
    const Branch branch = read_branch(repository, *head);
    std::erase_if(objects_, [&](const auto& entry) {
      return !branch.objects.contains(entry.first) && is_pruned(entry.second, branch);
    });
    for (const auto& [key, wanted] : branch.objects) {
      Applied& object = objects_[key];
      object.directory = wanted.directory;
      object.live = apply_manifest(wanted.manifest, object.live, now());
    }
    synced_commit_ = *head;
  }

  void reconcile() {
    auto next = std::make_shared<CompleteObservation>();
    const auto run_and_show = [&](Json& live) {
      live = run_controller(live, now());
      if (auto parsed = cut_down(live)) next->objects.emplace(parsed->key, std::move(parsed->object));
    };
    for (auto& [key, object] : objects_) {
      run_and_show(object.live);
      if (key.group == types::kStack.group && key.kind == types::kStack.kind) {
        Json prerequisite = organization_config(key.namespace_, text_at(object.live, "/spec/providerConfigRef/name"));
        run_and_show(prerequisite);
      }
      if (const auto manifest = generated_manifest(object.live)) {
        object.generated = apply_manifest(*manifest, object.generated, now());
        run_and_show(object.generated);
      }
    }
    {
      const std::scoped_lock lock(view_mutex_);
      if (next->objects == view_->objects) return;
      view_ = std::move(next);
    }
    const std::scoped_lock lock(callback_mutex_);
    if (callback_) callback_();
  }

  std::filesystem::path repository_;
  std::string reference_;
  git::Id synced_commit_;
  std::map<ObjectKey, Applied> objects_;

  mutable std::mutex view_mutex_;
  std::shared_ptr<const CompleteObservation> view_ = std::make_shared<CompleteObservation>();
  std::mutex callback_mutex_;
  std::function<void()> callback_;
  std::jthread thread_;  // last, so that it starts after all else and ends before it
};

}  // namespace

std::unique_ptr<ClusterSource> simulated_cluster(const std::filesystem::path& repository, const std::string& branch) {
  return std::make_unique<SimulatedCluster>(repository, branch);
}

}  // namespace stackvend::demo
