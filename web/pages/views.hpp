#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include "render/model/status.hpp"
#include "store/snapshot.hpp"
#include "web/http/route.hpp"

// The pieces that pages share, as data for the templates.
namespace stackvend::web::pages {

// What one page is wanted from: the store and the clock at one moment.
struct Scene {
  explicit Scene(const Call& call);

  // Renders a template that extends layout.html. `data` needs a "title", and may name the "tab" that it belongs to.
  Response page(const std::string& name, Json data) const;

  // {at, age, span}; all are empty for no time.
  Json time_view(const std::optional<store::Time>& time) const;
  Json source_commit_view(const std::string& id) const;
  Json output_commit_view(const std::string& id) const;

  const Request& request;
  const Options& options;
  store::Time now;
  store::Snapshot snapshot;
  store::Summary summary;

 private:
  std::string source_commit_url_;
  std::string output_commit_url_;
};

// As Scene::page, for a page that needs no store.
Response plain_page(const Request& request, const Options& options, const std::string& name, Json data);

RequestStatus status_of(const store::StoredRequest& request);
// Such as "5 min ago" or "in 3 days".
std::string describe_age(store::Time time, store::Time now);
// Relative to the site's root.
std::string request_link(const store::RequestId& id);
std::string commits_link(const store::RequestId& id);

// {label, tone}, for a phase, a child's health, a rung's drift or a component's state.
Json badge_view(std::string_view state);
// The same for a request's phase, which may be stale.
Json phase_view(const store::StoredRequest& request);
Json actions_view(const std::vector<Action>& actions);
// {id, short, link}. `url` has {commit} for the ID, or is empty.
Json commit_view(const std::string& id, std::string url);
// {name, kind, namespace, link}
Json request_view(const store::RequestId& id);
Json diagnostic_view(const Diagnostic& diagnostic);

template <class Rows, class View>
Json view_each(const Rows& rows, const View& view) {
  Json views = Json::array();
  for (const auto& row : rows) views.push_back(view(row));
  return views;
}

// Fills a file of web/templates. Every string is escaped for HTML, and a template has no way to turn that off.
// A list or an object is for looping over and reaching into: printed whole, it would not be escaped.
// `{% part NAME VALUE %}` stands for the file parts/NAME.html, with VALUE in place of each $.
std::string render_template(const std::string& name, const nlohmann::json& data);

// The usual address of a commit's page, with {commit} for its ID, from an HTTP or SSH address of its repository.
// Empty for any other address.
std::string commit_url_of(std::string_view repository);

// A token or a sandbox is near its expiry from this long before.
inline constexpr std::chrono::days kExpiryNotice{7};

// A badge for the daemon's view of Git, and of the cluster.
Json git_view(const Scene& scene);
Json cluster_view(const Scene& scene);
// What makes every page doubtful: a failing or stale view of Git or of the cluster, or a hold.
Json alerts_view(const Scene& scene);
// One line that stays on screen while Git or the cluster cannot be read; empty otherwise.
std::string outage_line(const Scene& scene);
// The first few of each list that is not empty.
Json attention_view(const Scene& scene);

}  // namespace stackvend::web::pages
