#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "store/snapshot.hpp"
#include "web/call.hpp"

// The pieces that pages share, as data for the templates.
namespace stackvend::web::pages {

using Json = nlohmann::json;

// Renders a template that extends layout.html. `data` needs a "title".
Response page(const Call& call, const std::string& name, Json data, int status = 200);

// The member as text: empty when it is missing or null, and JSON when it is not a string.
std::string text_at(const Json& object, const std::string& key);
// The member, or an empty list.
Json list_at(const Json& object, const std::string& key);

// Such as "5 min ago" or "in 3 days".
std::string describe_age(store::Time time, store::Time now);
// Relative to the site's root.
std::string request_link(const store::RequestId& id);

// {at, age}; both are empty for no time.
Json time_view(const std::optional<store::Time>& time, store::Time now);
// {label, tone}, for a phase, a child's health or a component's state.
Json badge_view(std::string_view state);
// {id, short}
Json commit_id_view(const std::string& id);
Json request_view(const store::StoredRequest& request, store::Time now);
Json diagnostic_view(const Json& diagnostic);
Json commits_view(const std::vector<store::StoredCommit>& commits, store::Time now);
// What makes the whole status doubtful: a failing view of Git or of the cluster, or a hold.
Json alerts_view(const store::Summary& summary, store::Time now);

}  // namespace stackvend::web::pages
