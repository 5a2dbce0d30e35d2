#include "render/engine/incremental/stored_records.hpp"

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"
#include "render/kinds/registry.hpp"

namespace stackvend {
namespace {

// Without a kind, if the file is not named like a record.
Identity identity_in_name(const std::string& path) {
  const std::vector<std::string> parts = split(path.substr(path.rfind('/') + 1), '.');
  for (const Kind& kind : kinds()) {
    if (parts.size() < 4 || parts[1] != lower_case(kind.name)) continue;
    Identity id{kind.name, parts[0], join({parts.begin() + 2, parts.end() - 1}, ".")};
    if (record_path(id) == path) return id;
  }
  return {.name = path};
}

}  // namespace

std::shared_ptr<const Record> load_record(const Tree& output, const std::string& path, const Entry& file) {
  std::optional<Record> record = read_record(output, path, file);
  if (!record) {
    record = {.id = identity_in_name(path), .path = path, .damaged = true};
    if (record->id.kind == kStackKind) record->claims = {slug_claim(record->id.name)};
  } else if (const Kind* kind = find_kind(record->id.kind)) {
    add_defaults(record->spec, kind->spec);
    record->references = references_in(*kind, record->spec, record->id.namespace_);
  }
  // Its stack is known even where its kind or its spec is not.
  const Identity stack = record->stack_id();
  if (!stack.name.empty() && std::ranges::count(record->references, stack) == 0) record->references.push_back(stack);
  return std::make_shared<const Record>(std::move(*record));
}

Diagnostic damaged_record(const Record& stand_in) {
  return {.where = {stand_in.path},
          .code = "DamagedRecord",
          .message = "this record of the ledger cannot be read, so its request stays as it is published",
          .remedy = "Commit a sound version of the file on the output branch, from that branch's history."};
}

}  // namespace stackvend
