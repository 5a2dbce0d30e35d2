#include "render/provider/object_parser.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "render/base/text.hpp"
#include "render/model/fingerprint.hpp"
#include "render/provider/kept_fields.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

constexpr std::size_t max_depth = 256;
constexpr std::size_t max_reason_length = 64;

std::int64_t integer_or_zero(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Truth truth_of(std::string_view text) {
  if (text == "True") return Truth::True;
  return text == "False" ? Truth::False : Truth::Unknown;
}

// Anything but one word is dropped whole: with only its punctuation removed, a token would still be a token.
bool is_reason(std::string_view text) {
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); };
  return text.size() <= max_reason_length && std::ranges::all_of(text, plain);
}

int badness(Truth truth) {
  switch (truth) {
    case Truth::Missing:
      return 0;
    case Truth::True:
      return 1;
    case Truth::Unknown:
      return 2;
    case Truth::False:
      break;
  }
  return 3;
}

const KeptFact& terms_of(Fact fact) { return kept_facts().at(static_cast<std::size_t>(fact)); }

// One object, while it is being read.
struct ObjectDraft {
  ParsedObject parsed;
  bool has_api_version = false;
  std::string resource_version;
  int error_code = 0;
  std::vector<std::string> policies;
  std::vector<std::string> realm_keys;
  std::map<Fact, Rows> tables;
  std::string condition_type;
  Condition condition;

  bool identified() const { return has_api_version && !parsed.key.kind.empty() && !parsed.key.name.empty(); }

  void keep(Fact fact, std::string_view text) {
    if (!text.empty() && !parsed.object.fact(fact)) parsed.object.facts.emplace_back(fact, text);
  }

  std::vector<std::string>& add_row(Fact table) {
    return tables[table].emplace_back(std::max<std::size_t>(terms_of(table).columns.value().size(), 1));
  }

  void take(const KeptField& field, std::string_view text) {
    ObservedObject& object = parsed.object;
    switch (field.role) {
      case FieldRole::ApiVersion:
        has_api_version = !text.empty();
        if (const auto slash = text.find('/'); slash != std::string_view::npos)
          parsed.key.group = text.substr(0, slash);
        break;
      case FieldRole::Kind:
        parsed.key.kind = text;
        break;
      case FieldRole::Name:
        parsed.key.name = text;
        break;
      case FieldRole::Namespace:
        parsed.key.namespace_ = text;
        break;
      case FieldRole::ErrorCode:
        error_code = static_cast<int>(integer_or_zero(text));
        break;
      case FieldRole::ResourceVersion:
        resource_version = text;
        break;
      case FieldRole::Uid:
        object.uid = text;
        break;
      case FieldRole::Generation:
        object.generation = integer_or_zero(text);
        break;
      case FieldRole::Created:
        object.created = parse_time(text);
        break;
      case FieldRole::Deleted:
        object.terminating = true;
        break;
      case FieldRole::Finalizer:
        object.finalizers.emplace_back(text);
        break;
      case FieldRole::ManagedBy:
        object.labelled = text == "stackvend";
        break;
      case FieldRole::Fact:
        keep(field.fact, terms_of(field.fact).verdict ? terms_of(field.fact).verdict(text) : text);
        break;
      case FieldRole::Row:
        add_row(field.fact).front() = text;
        break;
      case FieldRole::Cell:
        tables[field.fact].back().at(field.column) = text;
        break;
      case FieldRole::ManagementPolicy:
        policies.emplace_back(text);
        break;
      case FieldRole::ConditionType:
        condition_type = text;
        break;
      case FieldRole::ConditionStatus:
        condition.status = truth_of(text);
        break;
      case FieldRole::ConditionReason:
        condition.reason = is_reason(text) ? text : "";
        break;
      case FieldRole::ConditionGeneration:
        condition.observed_generation = integer_or_zero(text);
        break;
      default:
        break;
    }
  }

  void end_condition() {
    ObservedObject& object = parsed.object;
    const std::string type = std::exchange(condition_type, {});
    const Condition read = std::exchange(condition, {});
    if (type == "Ready") object.ready = read;
    if (type == "Synced") object.synced = read;
    const bool async = type == "AsyncOperation" || type == "LastAsyncOperation";
    if (async && badness(read.status) > badness(object.async.status)) object.async = read;
  }

  // Sorted, so that the order of keys in the text makes no difference.
  ParsedObject finish() {
    std::ranges::sort(realm_keys);
    keep(Fact::RealmKeys, join(realm_keys, ","));
    keep(Fact::ManagementPolicies, join(policies, ","));
    for (const auto& [table, rows] : tables) keep(table, Json(rows).dump());
    std::erase_if(parsed.object.facts, [&](const auto& entry) {
      const ResourceType* type = terms_of(entry.first).only_of;
      return type && (type->kind != parsed.key.kind || type->group != parsed.key.group);
    });
    std::ranges::sort(parsed.object.facts);
    std::ranges::sort(parsed.object.fingerprint);
    parsed.object.facts.shrink_to_fit();
    parsed.object.fingerprint.shrink_to_fit();
    return std::move(parsed);
  }
};

// All that is kept of an object, a list or a watch event.
struct CutDocument {
  ListPage page;  // `items` holds the objects of any of the three
  bool has_items = false;
  std::string event_type;
  std::string object_version;
  int error_code = 0;
};

// Receives nlohmann's SAX events and follows them through a tree of kept fields.
class Cutter {
 public:
  explicit Cutter(const KeptField& root) : next_{.field = &root} {}

  CutDocument document;

  bool null() {
    enter_value();
    return true;
  }
  bool boolean(bool value) { return scalar(ScalarType::Boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return scalar(ScalarType::Number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return scalar(ScalarType::Number, std::to_string(value)); }
  bool number_float(double value, const std::string& /*text*/) {
    return scalar(ScalarType::Number, number_text(value));
  }
  bool string(const std::string& value) { return scalar(ScalarType::String, value); }
  bool start_object(std::size_t /*size*/) { return open(false); }
  bool start_array(std::size_t /*size*/) { return open(true); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) {
    return false;
  }

  bool key(const std::string& name) {
    const Place& parent = open_.back().place;
    if (parent.role() == FieldRole::Realm) draft_.realm_keys.push_back(name);
    if (parent.role() == FieldRole::SyncedPushSecrets) draft_.keep(Fact::SyncedPushSecrets, "true");
    next_ = {.field = parent.field != nullptr ? parent.field->child(name) : nullptr};
    if (next_.role() == FieldRole::Spec) next_.path = FieldHash{};
    if (parent.path) next_.path = parent.path->key(name);
    if (next_.path && next_.path->secure()) next_.path.reset();
    return true;
  }

  bool end_object() {
    const FieldRole role = open_.back().place.role();
    open_.pop_back();
    if (role == FieldRole::Condition) draft_.end_condition();
    if (role == FieldRole::Object) end_draft();
    return true;
  }

  bool end_array() {
    const Container list = open_.back();
    open_.pop_back();
    if (list.place.path && list.length > 0) {
      fingerprint().push_back(list.place.path->list(list.length));
      fingerprint().push_back(list.place.path->filled_list());
    }
    if (list.place.role() == FieldRole::ListItems) document.has_items = list.length == document.page.items.size();
    return true;
  }

 private:
  struct Place {
    const KeptField* field = nullptr;
    std::optional<FieldHash> path;  // set inside `spec`

    FieldRole role() const { return field != nullptr ? field->role : FieldRole::None; }
  };
  struct Container {
    Place place;
    bool is_list = false;
    std::size_t length = 0;
  };

  std::vector<std::uint32_t>& fingerprint() { return draft_.parsed.object.fingerprint; }

  Place enter_value() {
    if (open_.empty() || !open_.back().is_list) return next_;
    const Place& list = open_.back().place;
    const std::size_t index = open_.back().length++;
    Place place{.field = list.field != nullptr ? list.field->element(index) : nullptr};
    if (list.path) place.path = list.path->index(index);
    return place;
  }

  bool open(bool is_list) {
    const Place place = enter_value();
    if (place.role() == FieldRole::Table && is_list) draft_.tables[place.field->fact];
    if (place.role() == FieldRole::Row) draft_.add_row(place.field->fact);
    open_.push_back({place, is_list});
    return open_.size() <= max_depth;
  }

  bool scalar(ScalarType type, std::string_view text) {
    const Place place = enter_value();
    if (place.path) fingerprint().push_back(place.path->scalar(type, text));
    switch (place.role()) {
      case FieldRole::None:
        break;
      case FieldRole::ListKind:
        document.page.kind = text;
        break;
      case FieldRole::ListVersion:
        document.page.resource_version = text;
        break;
      case FieldRole::ListContinue:
        document.page.continue_token = text;
        break;
      case FieldRole::EventType:
        document.event_type = text;
        break;
      default:
        draft_.take(*place.field, text);
    }
    return true;
  }

  void end_draft() {
    document.object_version = draft_.resource_version;
    document.error_code = draft_.error_code;
    if (draft_.identified()) document.page.items.push_back(draft_.finish());
    draft_ = {};
  }

  Place next_;  // where the value after the last key lies
  std::vector<Container> open_;
  ObjectDraft draft_;
};

// Gives the cutter the events that parsing this value's text would give.
bool replay(const Json& value, Cutter& cutter) {
  if (value.is_object()) {
    const auto member = [&](const auto& entry) { return cutter.key(entry.first) && replay(entry.second, cutter); };
    return cutter.start_object(0) && std::ranges::all_of(value.get_ref<const Json::object_t&>(), member) &&
           cutter.end_object();
  }
  if (value.is_array()) {
    const auto element = [&](const Json& entry) { return replay(entry, cutter); };
    return cutter.start_array(0) && std::ranges::all_of(value.get_ref<const Json::array_t&>(), element) &&
           cutter.end_array();
  }
  if (value.is_string()) return cutter.string(value.get_ref<const std::string&>());
  if (value.is_boolean()) return cutter.boolean(value.get<bool>());
  if (value.is_number_unsigned()) return cutter.number_unsigned(value.get<std::uint64_t>());
  if (value.is_number_integer()) return cutter.number_integer(value.get<std::int64_t>());
  if (value.is_number_float()) return cutter.number_float(value.get<double>(), {});
  return cutter.null();
}

std::optional<CutDocument> cut_text(std::string_view text, const KeptField& fields) {
  Cutter cutter(fields);
  if (!Json::sax_parse(text, &cutter)) return std::nullopt;
  return std::move(cutter.document);
}

std::optional<ParsedObject> only_object(CutDocument& document) {
  if (document.page.items.size() != 1) return std::nullopt;
  return std::move(document.page.items.front());
}

}  // namespace

std::optional<ParsedObject> cut_down(const Json& object) {
  Cutter cutter(object_fields());
  return replay(object, cutter) ? only_object(cutter.document) : std::nullopt;
}

std::optional<ParsedObject> parse_object(std::string_view text) {
  auto document = cut_text(text, object_fields());
  return document ? only_object(*document) : std::nullopt;
}

std::optional<ListPage> parse_list(std::string_view text) {
  auto document = cut_text(text, list_fields());
  if (!document || !document->has_items || !document->page.kind.ends_with("List")) return std::nullopt;
  return std::move(document->page);
}

std::optional<WatchEvent> parse_watch_event(std::string_view line) {
  auto document = cut_text(line, event_fields());
  if (!document) return std::nullopt;
  const std::string& type = document->event_type;
  if (type == "ERROR") return WatchEvent{.type = WatchEvent::Type::Error, .code = document->error_code};

  WatchEvent event{.type = WatchEvent::Type::Bookmark, .resource_version = document->object_version};
  if (event.resource_version.empty()) return std::nullopt;
  if (type == "BOOKMARK") return event;

  auto item = only_object(*document);
  if (!item || (type != "ADDED" && type != "MODIFIED" && type != "DELETED")) return std::nullopt;
  event.type = type == "DELETED" ? WatchEvent::Type::Deleted : WatchEvent::Type::Changed;
  event.item = std::move(*item);
  return event;
}

}  // namespace stackvend
