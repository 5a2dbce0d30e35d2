#include <algorithm>

#include "store/documents.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

bool is_ready(const Json& child) { return text_at(child, "health") == "Ready"; }

Json child_view(const Json& child) {
  const std::string state = text_at(child, "state");
  const bool withheld = state == "Withheld";  // it does not exist yet, so its health says nothing
  return {{"logical_name", text_at(child, "logicalName")},
          {"kind", text_at(child, "kind")},
          {"name", text_at(child, "name")},
          {"badge", badge_view(withheld ? state : text_at(child, "health"))},
          {"state", withheld ? "Not yet" : state},
          {"detail", text_at(child, "detail")},
          {"differs_at", text_at(child, "differsAt")}};
}

// Children under their gates, in the order in which each gate first appears.
Json gates_view(const Json& children) {
  Json gates = Json::array();
  for (const Json& child : children) {
    const std::string name = text_at(child, "gate");
    auto gate = std::find_if(gates.begin(), gates.end(), [&](const Json& known) { return known["name"] == name; });
    if (gate == gates.end()) gate = gates.insert(gate, Json{{"name", name}, {"children", Json::array()}});
    (*gate)["children"].push_back(child_view(child));
  }
  return gates;
}

// One row for each scalar, under its dotted path.
void add_fields(Json& fields, const std::string& path, const Json& value) {
  if (value.is_primitive()) {
    if (value.is_null()) return;
    fields.push_back({{"name", path}, {"value", value.is_string() ? value.get<std::string>() : value.dump()}});
    return;
  }
  for (const auto& member : value.items()) {
    const std::string step = value.is_array() ? "[" + member.key() + "]" : (path.empty() ? "" : ".") + member.key();
    add_fields(fields, path + step, member.value());
  }
}

Json details_view(const Json& document) {
  const Json children = list_at(document, "children");
  Json fields = Json::array();
  add_fields(fields, "", document.value("status", Json()));
  Json left_behind = Json::array();
  add_fields(left_behind, "", list_at(document, "leftBehind"));
  return {{"uid", text_at(document, "uid")},
          {"unit", text_at(document, "unit")},
          {"stage", text_at(document.value("decommission", Json()), "stage")},
          {"gates", gates_view(children)},
          {"children", children.size()},
          {"ready", std::count_if(children.begin(), children.end(), is_ready)},
          {"fields", fields},
          {"left_behind", left_behind}};
}

}  // namespace

Response request(const Call& call) {
  const store::Time now = call.options.clock();
  const store::Snapshot snapshot = call.store.read();
  const auto found = snapshot.request(call.request_id());
  if (!found) return not_found(call, "No request has this namespace, kind and name. It may have been removed.");

  const Json document = store::as_json(*found);
  Json diagnostics = Json::array();
  for (const Json& diagnostic : list_at(document, "diagnostics")) diagnostics.push_back(diagnostic_view(diagnostic));
  return page(call, "request.html",
              {{"title", found->row.id.name},
               {"request", request_view(*found, now)},
               {"details", details_view(document)},
               {"alerts", alerts_view(snapshot.summary(), now)},
               {"diagnostics", diagnostics},
               {"commits", commits_view(snapshot.commits({.request = found->row.id, .limit = 10}), now)}});
}

}  // namespace stackvend::web::pages
