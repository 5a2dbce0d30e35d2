#include "render/yaml/reader.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <format>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include "render/base/text.hpp"
#include "render/yaml/scalar.hpp"
#include "render/yaml/text_forms.hpp"

namespace stackvend {
namespace {

// The only way out of yaml-cpp's event loop.
struct Abandon {
  Diagnostic diagnostic;
};

// Builds documents from parser events, because YAML::Load has no limits and keeps repeated keys.
class Builder : public YAML::EventHandler {
 public:
  Builder(const std::string& file_name, const ReadLimits& limits)
      : file_(std::make_shared<const std::string>(file_name)), limits_(limits) {}

  std::vector<YamlDocument> take() { return std::move(documents_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma the parser yields empty documents for ever, without moving on.
    if (mark.pos == last_start_) abandon(mark, "InvalidYaml", "a document cannot start here", "Remove the stray text.");
    last_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    count(mark, 1);
    finish({.position = at(mark)}, anchor, {1, 0});
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    count(mark, 1);
    if (!is_valid_utf8(text))
      abandon(mark, "InvalidEncoding", "this text is not valid UTF-8", "Save the file as UTF-8.");
    Node node{.position = at(mark), .scalar = text};
    const bool plain = tag != "!" && tag != "tag:yaml.org,2002:str";
    if (expects_key()) {
      open_.back().merging = plain && text == "<<";
    } else if (plain) {
      const std::optional<Json> value = resolve_plain_scalar(text);
      if (!value) abandon(mark, "InvalidYaml", "infinity and NaN are not supported", "Put the value in quotes.");
      node.scalar = *value;
    }
    finish(std::move(node), anchor, {1, 0});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      abandon(mark, "InvalidYaml", "this alias refers to a value that contains it", "Write the value out.");
    const auto& [node, extent] = found->second;
    count(mark, extent.nodes);
    check_depth(mark, extent.depth);
    finish(node, YAML::NullAnchor, extent);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    begin(mark, Node::Type::List, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    begin(mark, Node::Type::Map, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

 private:
  struct Extent {
    std::size_t nodes = 1;
    std::size_t depth = 1;
  };

  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Extent extent;
    std::optional<Member> pending;  // a key that waits for its value
    bool merging = false;
    std::vector<Member> merged;
    std::set<std::string> keys;
  };

  Position at(const YAML::Mark& mark) const { return {file_, mark.line + 1, mark.column + 1}; }

  [[noreturn]] static void abandon(const Position& where, const char* code, std::string message, std::string remedy) {
    throw Abandon{
        {.where = where.location(), .code = code, .message = std::move(message), .remedy = std::move(remedy)}};
  }
  [[noreturn]] void abandon(const YAML::Mark& mark, const char* code, std::string message, std::string remedy) const {
    abandon(at(mark), code, std::move(message), std::move(remedy));
  }

  void count(const YAML::Mark& mark, std::size_t nodes) {
    nodes_ += nodes;
    if (nodes_ > limits_.nodes)
      abandon(mark, "TooManyNodes",
              std::format("the file holds more than {} values once aliases are expanded", limits_.nodes),
              "Split the file, or use fewer aliases.");
  }

  void check_depth(const YAML::Mark& mark, std::size_t more) const {
    if (open_.size() + more > limits_.depth)
      abandon(mark, "NestedTooDeep", std::format("values are nested more than {} deep", limits_.depth),
              "Flatten them.");
  }

  bool expects_key() const { return !open_.empty() && open_.back().node.is_map() && !open_.back().pending; }

  void begin(const YAML::Mark& mark, Node::Type type, YAML::anchor_t anchor) {
    count(mark, 1);
    check_depth(mark, 1);
    open_.push_back({.node = {.type = type, .position = at(mark)}, .anchor = anchor});
  }

  void end() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    // A key that is written out wins over a merged one, and an earlier merge over a later one.
    for (Member& member : done.merged)
      if (done.keys.insert(member.key).second) done.node.members.push_back(std::move(member));
    finish(std::move(done.node), done.anchor, done.extent);
  }

  void finish(Node node, YAML::anchor_t anchor, Extent extent) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {node, extent};
    if (open_.empty()) {
      if (!node.is_null()) documents_.push_back({std::move(node), std::exchange(errors_, {})});
      return;
    }
    Collection& parent = open_.back();
    parent.extent = {parent.extent.nodes + extent.nodes, std::max(parent.extent.depth, extent.depth + 1)};
    if (parent.node.is_list()) {
      parent.node.items.push_back(std::move(node));
    } else if (parent.pending) {
      add_member(parent, std::move(node));
    } else if (node.scalar.is_string()) {
      parent.pending = Member{node.scalar.get<std::string>(), node.position};
    } else {
      abandon(node.position, "InvalidYaml", std::format("a key must be text, not {}", describe_type(node)),
              "If this is a value such as {{ x }}, put it in quotes.");
    }
  }

  void add_member(Collection& map, Node value) {
    map.pending->value = std::move(value);
    if (std::exchange(map.merging, false)) {
      merge(map, std::move(map.pending->value));
    } else if (map.keys.insert(map.pending->key).second) {
      map.node.members.push_back(std::move(*map.pending));
    } else if (errors_.size() < kMostRepeatedKeys) {
      errors_.push_back({.where = map.pending->position.location(),
                         .code = "RepeatedKey",
                         .field = field_path(),
                         .message = "this key is given twice",
                         .remedy = "Keep one. If a new request starts here, put a line of --- before it.",
                         .related = {{map.node.member(map.pending->key)->position.location(), "first given here"}}});
    }
    map.pending.reset();
  }

  static void merge(Collection& map, Node source) {
    if (source.is_list()) {
      for (Node& item : source.items) merge(map, std::move(item));
      return;
    }
    if (!source.is_map())
      abandon(source.position, "InvalidYaml", "<< merges maps only", "Name a map, as in <<: *defaults.");
    for (Member& member : source.members) map.merged.push_back(std::move(member));
  }

  std::string field_path() const {
    std::string path;
    for (const Collection& level : open_) {
      if (level.node.is_list()) path += std::format("[{}]", level.node.items.size());
      if (level.pending) path = field_in(path, level.pending->key);
    }
    return path;
  }

  static constexpr std::size_t kMostRepeatedKeys = 20;

  std::shared_ptr<const std::string> file_;
  ReadLimits limits_;
  std::size_t nodes_ = 0;
  int last_start_ = -1;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::pair<Node, Extent>> anchors_;
  Diagnostics errors_;
  std::vector<YamlDocument> documents_;
};

}  // namespace

Diagnostic file_too_large(const std::string& file_name, const ReadLimits& limits) {
  return {.where = {file_name},
          .code = "FileTooLarge",
          .message = std::format("the file is larger than {} MiB", limits.file_bytes >> 20U),
          .remedy = "Split it into several files."};
}

YamlFile read_yaml(std::string_view bytes, const std::string& file_name, const ReadLimits& limits) {
  if (bytes.size() > limits.file_bytes) return {.errors = {file_too_large(file_name, limits)}};
  std::string text(bytes);
  // Without an end marker, an unclosed quote silently swallows the rest of the file.
  text += text.ends_with('\n') ? "...\n" : "\n...\n";
  std::istringstream stream(text);
  Builder builder(file_name, limits);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const Abandon& abandoned) {
    return {.errors = {abandoned.diagnostic}};
  } catch (const YAML::Exception& error) {
    return {.errors = {{.where = {file_name, error.mark.line + 1, error.mark.column + 1},
                        .code = "InvalidYaml",
                        .message = "this is not valid YAML: " + error.msg.substr(0, error.msg.find(':')),
                        .remedy = "Check the indentation and the quotes here and just above."}}};
  }
  return {.documents = builder.take()};
}

PlainDocuments parse_yaml(std::string_view text, const std::string& file_name) {
  constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();
  // No file holds more values than bytes unless aliases multiply them.
  YamlFile file = read_yaml(text, file_name, {.file_bytes = kNoLimit, .nodes = text.size() + ReadLimits().nodes});
  PlainDocuments plain{.errors = std::move(file.errors)};
  for (const YamlDocument& document : file.documents) {
    plain.documents.push_back(document.root.to_json());
    plain.errors.insert(plain.errors.end(), document.errors.begin(), document.errors.end());
  }
  return plain;
}

}  // namespace stackvend
