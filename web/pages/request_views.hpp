#pragma once

#include "web/pages/views.hpp"

// The sections of a request's page. `document` is the request as the API gives it.
namespace stackvend::web::pages {

// Children under their gates, in the order in which they open, with what blocks the request marked.
Json gates_view(const Json& children);
Json timeline_view(const Scene& scene, const store::RequestId& id);
// {request, phase, message, repository, path, reverse, rungs}, with the rungs in the order of promotion.
Json ladder_view(const Scene& scene, const store::StoredRequest& ladder, const Json& document);
Json ladder_history_view(const Scene& scene, const store::RequestFilter& ladders);
// The stages of the request's present decommission, with the evidence for each that it has entered.
Json stages_view(const Scene& scene, const store::RequestId& id, const std::string& stage);

}  // namespace stackvend::web::pages
