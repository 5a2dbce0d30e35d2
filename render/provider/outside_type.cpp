#include "render/provider/outside_type.hpp"

#include <algorithm>

#include "render/base/json.hpp"
#include "render/base/text.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

std::vector<const OutsideType*>& table() {
  static std::vector<const OutsideType*> rows;
  return rows;
}

// It starts with the facts that have a name, in the order of the enum.
std::vector<KeptFact>& facts() {
  static std::vector<KeptFact> all = {{"status atProvider id", "1"},
                                      {"metadata annotations crossplane.io/external-name"},
                                      {"metadata annotations crossplane.io/external-create-succeeded"},
                                      {"metadata annotations stackvend/lifecycle-epoch"},
                                      {"metadata annotations stackvend/revocation-epoch"},
                                      {"metadata annotations stackvend/request"},
                                      {"status refreshTime"},
                                      {},
                                      {},
                                      {"", "true"}};
  return all;
}

KeptFact& row_of(Fact fact) { return facts().at(static_cast<std::size_t>(fact)); }

std::string first_element_of(const std::string& list) { return "status atProvider " + list + " 0"; }

const OutsideType* first_of_kind(const std::string& kind) {
  const auto found = std::ranges::find(table(), kind, &ResourceType::kind);
  return found == table().end() ? nullptr : *found;
}

}  // namespace

OutsideType::OutsideType(const std::string& area, std::string kind, std::string plural, TypeTraits given)
    : ResourceType{area + (given.is_lookup ? ".grafana.o.crossplane.io" : ".grafana.m.crossplane.io"), "v1alpha1",
                   std::move(kind), std::move(plural)},
      traits(std::move(given)) {
  if (!traits.is_lookup) traits.samples["id"] = traits.id;
  for (const std::string& list : traits.never_emptied) kept(first_element_of(list));
  table().push_back(this);
}

OutsideType::OutsideType(ResourceType type, Controller controller) : ResourceType(std::move(type)), traits{controller} {
  table().push_back(this);
}

Fact OutsideType::kept(const std::string& path, const std::string& assumed) {
  auto found = std::ranges::find(facts(), path, &KeptFact::path);
  if (found == facts().end()) found = facts().insert(found, {path, assumed});
  return static_cast<Fact>(found - facts().begin());
}

Fact OutsideType::reported(const std::string& name, std::string sample, const std::string& assumed) {
  traits.samples[name] = std::move(sample);
  return kept("status atProvider " + name, assumed);
}

Fact OutsideType::reported_as_expiry(const std::string& name, std::string sample) {
  return traits.expiry.emplace(reported(name, std::move(sample)));
}

Fact OutsideType::judged(const std::string& name, std::string sample, std::string (*verdict)(std::string_view)) {
  const Fact fact = reported(name, std::move(sample));
  row_of(fact).verdict = verdict;
  return fact;
}

Fact OutsideType::reported_list(const std::string& name, std::vector<std::string> columns, std::string sample) {
  const Fact fact = only_here(reported(name, std::move(sample)));
  row_of(fact).columns = std::move(columns);
  return fact;
}

Fact OutsideType::only_here(Fact fact) const {
  row_of(fact).only_of = this;
  return fact;
}

const std::vector<const OutsideType*>& outside_types() { return table(); }

const std::vector<KeptFact>& kept_facts() { return facts(); }

const TypeTraits& traits_of(const ResourceType& type) {
  static const TypeTraits unknown;
  for (const OutsideType* row : table())
    if (row->kind == type.kind && row->group == type.group) return row->traits;
  return unknown;
}

bool kind_outlives_stack(const std::string& kind) {
  const OutsideType* row = first_of_kind(kind);
  return row && row->traits.outlives_stack;
}

std::string distinct_kind(const ResourceType& type) {
  const OutsideType* first = first_of_kind(type.kind);
  // The two Installations were released with plain names, and their objects' names never meet.
  const bool plain = !first || first->group == type.group ||
                     (type.group == types::kSmInstallation.group && type.kind == types::kSmInstallation.kind);
  return type.kind + (plain ? "" : "." + type.group.substr(0, type.group.find('.')));
}

std::string file_prefix(const ResourceType& type) { return lower_case(distinct_kind(type)); }

std::optional<Rows> rows_of(const Lookup& seen, Fact list) {
  const std::optional<std::string> text = seen.fact(list);
  return text ? std::optional(Json::parse(*text).get<Rows>()) : std::nullopt;
}

bool reports_elements(const Lookup& seen, const std::string& list) {
  const auto found = std::ranges::find(facts(), first_element_of(list), &KeptFact::path);
  return seen.fact(static_cast<Fact>(found - facts().begin())).has_value();
}

std::optional<std::string> written_expiry(const Lookup& token) {
  for (const OutsideType* row : table())
    if (auto text = row->traits.expiry ? token.fact(*row->traits.expiry) : std::nullopt) return text;
  return std::nullopt;
}

std::optional<Time> reported_expiry(const Lookup& token) {
  const std::string text = written_expiry(token).value_or("");
  const std::optional<Time> time = parse_time(text);
  return time ? time : parse_go_time(text);
}

bool is_pushed(const ObservedObject& push) {
  return push.generation >= 1 && push.ready.status == Truth::True && push.fact(Fact::SyncedPushSecrets) == "true" &&
         push.fact(types::kPushSecret.synced_version).value_or("").starts_with(std::to_string(push.generation) + "-");
}

AssumedObservation::AssumedObservation()
    : placeholder_{.uid = "1",
                   .generation = 1,
                   .labelled = true,
                   .ready = {Truth::True, 1, "Available"},
                   .synced = {Truth::True, 1, "ReconcileSuccess"}} {
  for (std::size_t i = 0; i < facts().size(); ++i)
    if (!facts()[i].assumed.empty()) placeholder_.facts.emplace_back(static_cast<Fact>(i), facts()[i].assumed);
}

}  // namespace stackvend
