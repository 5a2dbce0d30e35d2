#include "render/ledger/ledger.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {

Stop damaged_ledger(const std::string& path) {
  return {Stop::Cause::DamagedLedger,
          path + " on the output branch cannot be read. Restore it from the branch's history."};
}

Ledger read_heading(const Tree& output) {
  if (!output.find("ledger")) return {};
  const std::optional<Entry> file = output.find(kBindingPath);
  if (!file || file->type != EntryType::File) return {.stop = damaged_ledger(kBindingPath)};
  try {
    const Json json = Json::parse(output.read(*file));
    if (const int format = json.at("format"); format > kLedgerFormat)
      return {.stop = Stop{Stop::Cause::NewerLedger,
                           std::format("The ledger has format {}, and this version reads up to {}. Upgrade stackvend.",
                                       format, kLedgerFormat)}};
    return {.binding =
                Binding{json.at("apiGroup"), json.at("defaultNamespace"), json.at("sourceBranch"),
                        json.contains("cluster") ? std::optional(json["cluster"].get<std::string>()) : std::nullopt,
                        json.value("namespaces", std::set<std::string>())}};
  } catch (const Json::exception&) {
    return {.stop = damaged_ledger(kBindingPath)};
  }
}

const Record* Ledger::find(const Identity& id) const {
  const auto found = records.find(id);
  return found == records.end() ? nullptr : found->second.get();
}

std::optional<Binding> read_binding(const Tree& output) { return read_heading(output).binding; }

std::optional<Record> read_record(const Tree& output, const std::string& path, const Entry& file) {
  std::optional<Record> record = file.type == EntryType::File ? decode_record(output.read(file)) : std::nullopt;
  if (record && record_path(record->id) != path) record.reset();
  return record;
}

std::string encode_binding(const Binding& binding) {
  Json json = {{"format", kLedgerFormat},
               {"apiGroup", binding.api_group},
               {"defaultNamespace", binding.default_namespace},
               {"sourceBranch", binding.source_branch}};
  if (!binding.namespaces.empty()) json["namespaces"] = binding.namespaces;
  if (binding.cluster) json["cluster"] = *binding.cluster;
  return json.dump(2) + "\n";
}

std::string manifest_path(const Record& record, const ChildRecord& child) {
  return record.directory() + "/" + shortened(file_prefix(child.type) + "-" + child.name, 200) + ".yaml";
}

// Fanned out, so that one changed record rewrites a small tree however large the fleet is.
std::string record_path(const Identity& id) {
  const std::string name = id.namespace_ + "." + lower_case(id.kind) + "." + id.name;
  return std::format("ledger/requests/{:02x}/{}.json", fnv1a_32(name) >> 24U, shortened(name, 200));
}

}  // namespace stackvend
