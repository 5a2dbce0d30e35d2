#pragma once

#include <string_view>
#include "web/http/route.hpp"
#include "web/pages/views.hpp"

// The routes for people.
namespace stackvend::web::pages {

Routes routes();

Response overview(const Call& call);
Response attention(const Call& call);
Response request(const Call& call);
Response ladders(const Call& call);
Response decommissions(const Call& call);
Response commits(const Call& call);
Response commit(const Call& call);
Response pulls(const Call& call);
Response pull(const Call& call);
Response drift(const Call& call);
Response inventory(const Call& call);
Response access(const Call& call);
Response asset(const Call& call);
Response not_found(const Call& call, std::string_view message);

// The sections of a request's page.
// Children under their gates, in the order in which they open, with what blocks the request marked.
Json gates_view(const std::vector<ChildStatus>& children);
Json timeline_view(const Scene& scene, const store::RequestId& id);
// {request, phase, message, repository, path, reverse, rungs}, with the rungs in the order of promotion.
Json ladder_view(const Scene& scene, const store::StoredRequest& ladder);
Json ladder_history_view(const Scene& scene, const store::RequestFilter& ladders);
// The stages of the request's present decommission, with the evidence for each that it has entered.
Json stages_view(const Scene& scene, const store::RequestId& id, const std::string& stage);

}  // namespace stackvend::web::pages
