#include "render/engine/pacing/trial.hpp"

#include "render/engine/decide/revocations.hpp"
#include "render/engine/status/report.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/ledger/ledger.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

// A handover renames the Secrets that other children read, and sets these two fields.
std::string apart_from_handovers(const Json& manifest) {
  Json fields = manifest.flatten();
  fields.erase("/metadata/annotations/force-sync");
  fields.erase("/spec/forProvider/deleteOnDestroy");
  for (auto& [pointer, value] : fields.get_ref<Json::object_t&>())
    if (value.is_string() && (pointer.ends_with("SecretRef/name") || pointer.ends_with("/secret/name")))
      value = generation_of(value).first;
  return fields.dump();
}

// By child. Of a token, only that it exists counts, under the name of its first generation.
using Shapes = std::map<std::string, std::string>;

Shapes shapes_of(const Record& record, const Output& branch, const Changes& changes) {
  Shapes shapes;
  for (const ChildRecord& child : record.children) {
    if (child.standing != Standing::Published || child.generated || is_retired_token(child, record)) continue;
    if (traits_of(child.type).expiry) {
      const std::string first =
          traits_of(child.type).renewed_by_clock ? series_of(child.name) : generation_of(child.name).first;
      shapes[child.type.kind + " " + first] = std::to_string(child.epoch);
      continue;
    }
    const std::string path = manifest_path(record, child);
    const auto written = changes.find(path);
    const std::string text = written == changes.end() ? "" : written->second.value_or("");
    shapes[name_of(child)] =
        apart_from_handovers(text.empty() ? branch.manifest(path) : parse_yaml(text, path).documents.at(0));
  }
  return shapes;
}

std::string digest_of(const Shapes& shapes) { return sha256_hex(Json(shapes).dump()).substr(0, 16); }

}  // namespace

Trial try_out(const PassContext& pass, const Candidate& candidate, const Record* published, Rendering::Result rendered,
              const DependantsView& dependants) {
  Output scratch(pass.input.output);
  const Decision decision =
      decide_accepted({pass.input, pass.policy, scratch}, candidate, published, rendered, dependants);
  const RequestStatus status = report_accepted(decision, rendered, pass.input.observed).status;
  Trial trial{.is_partial = std::ranges::count(status.children, ChildState::Held, &ChildStatus::state) > 0,
              .is_degraded = status.phase == Phase::Degraded,
              .fixed_edits = decision.fixed_edits};
  if (!decision.files_changed) return trial;
  Shapes before = published ? shapes_of(*published, scratch, {}) : Shapes();
  const Shapes after = shapes_of(decision.record, pass.output, scratch.take());
  trial.before = digest_of(before);
  trial.after = digest_of(after);
  for (const auto& [name, shape] : after)
    if (const auto was = before.extract(name); !was || was.mapped() != shape) trial.changed.push_back(name);
  for (const auto& [name, shape] : before) trial.changed.push_back(name);
  return trial;
}

}  // namespace stackvend
