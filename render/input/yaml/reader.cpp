#include "render/input/yaml/reader.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <format>
#include <map>
#include <set>
#include <utility>

#include "render/base/text.hpp"
#include "render/input/yaml/fault.hpp"
#include "render/input/yaml/prescan.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend {
namespace {

// yaml-cpp queues a whole flow collection, at some 250 bytes a value, before it reports any of it. The prescan refuses
// such text sooner; this bounds the queue even where the two disagree about what is quoted.
class MeteredInput : public std::stringbuf {
 public:
  MeteredInput(const std::string& text, const ReadLimits& limits)
      : std::stringbuf(text, std::ios::in), limits_(limits) {}

  void note_progress() { waiting_ = 0; }

 protected:
  std::streamsize xsgetn(char* buffer, std::streamsize most) override {
    const std::streamsize count = std::stringbuf::xsgetn(buffer, most);
    waiting_ +=
        std::count_if(buffer, buffer + count, [](char c) { return c == '[' || c == '{' || c == ',' || c == ':'; });
    if (waiting_ > limits_.nodes) fail_at(view(), gptr() - eback(), too_many_nodes(limits_));
    return count;
  }

 private:
  ReadLimits limits_;
  std::size_t waiting_ = 0;
};

// yaml-cpp turns the escapes \_ and \N into single Latin-1 bytes. All other text was valid when it went in.
std::string with_escapes_mended(const std::string& text) {
  if (is_valid_utf8(text)) return text;
  std::string mended;
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    append_utf8(mended, next_code_point(text, at).value_or(byte));
  }
  return mended;
}

// The parser's own words, without the part that quotes the file.
Fault explain(const std::string& parser_message) {
  const std::string cause = parser_message.substr(0, parser_message.find(':'));
  const auto about = [&](std::string_view word) { return cause.find(word) != std::string::npos; };
  const char* remedy = "Check the indentation and the quotes here and just above.";
  if (about("anchor") || about("alias") || about("tag") || about("unknown token"))
    remedy =
        "Put text that starts with one of * & ! @ ` % in quotes. An alias needs an anchor earlier in its document.";
  else if (about("escape") || about("hex") || about("unicode"))
    remedy = "Between double quotes a backslash starts an escape: double it, or use single quotes.";
  else if (about("flow"))
    remedy =
        "Look for a missing comma or bracket here or just above. Put text that holds one of , ? [ ] { } in quotes.";
  else if (about("map value"))
    remedy = "Indent this line like its neighbours, with spaces. If a value holds a colon, put it in quotes.";
  return {"InvalidYaml", "this is not valid YAML: " + cause, remedy};
}

// Builds documents from parser events, because YAML::Load has no limits and keeps repeated keys.
class Builder : public YAML::EventHandler {
 public:
  Builder(const std::string& file_name, MeteredInput& input, const ReadLimits& limits, YamlFile& read)
      : file_(std::make_shared<const std::string>(file_name)), input_(input), limits_(limits), read_(read) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (last_start_ && !follows_marker(mark.pos))
      abandon(
          mark, "InvalidYaml", "this text lies outside the document above it",
          "Check its indentation and the brackets above. If a new document starts here, put a line of --- before it.");
    last_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    count(at(mark), {});
    finish({.position = at(mark)}, anchor, {});
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& written) override {
    const Extent extent{.bytes = written.size()};
    count(at(mark), extent);
    const std::string text = with_escapes_mended(written);
    if (expects_key()) open_.back().merging = text == "<<" && (tag == "?" || tag == "tag:yaml.org,2002:merge");
    std::optional<Json> value = resolve_scalar(text, expects_key() ? "!" : tag);
    if (!value && tag == "?")
      abandon(mark, "InvalidYaml", "infinity and NaN are not supported", "Put the value in quotes.");
    if (!value) abandon(mark, "InvalidYaml", "this value cannot be read as its tag says", "Remove the tag.");
    finish({.position = at(mark), .scalar = std::move(*value)}, anchor, extent);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      abandon(mark, "InvalidYaml", "this alias refers to a value that contains it", "Write the value out.");
    const auto& [node, extent] = found->second;
    count(at(mark), extent);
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
    std::size_t bytes = 0;
    std::size_t depth = 0;
  };

  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Extent extent{.depth = 1};
    std::optional<Member> pending;  // a key that waits for its value
    bool merging = false;
    std::vector<Member> merged;
    std::set<std::string> keys;
  };

  Position at(const YAML::Mark& mark) const { return {file_, mark.line + 1, mark.column + 1}; }

  [[noreturn]] static void abandon(const Position& where, Fault fault) {
    throw PlacedFault{std::move(fault), where.line, where.column};
  }
  [[noreturn]] void abandon(const YAML::Mark& mark, const char* code, std::string message, std::string remedy) const {
    abandon(at(mark), {code, std::move(message), std::move(remedy)});
  }

  // The parser starts a document wherever the last one cannot go on; at a stray comma, for ever.
  bool follows_marker(std::size_t start) const {
    const std::string_view text = input_.view();
    if (start <= *last_start_ || start > text.size()) return false;
    const std::string_view between = text.substr(*last_start_, start - *last_start_);
    return (text.substr(start).starts_with("---") && text[start - 1] == '\n') || between.starts_with("...") ||
           between.find("\n...") != std::string_view::npos;
  }

  void count(const Position& where, const Extent& extent) {
    input_.note_progress();
    read_.nodes += extent.nodes;
    read_.text_bytes += extent.bytes;
    if (read_.nodes > limits_.nodes) abandon(where, too_many_nodes(limits_));
    if (read_.text_bytes > limits_.text_bytes)
      abandon(where, {"TooMuchText",
                      std::format("the file holds more than {} MiB of text once aliases are expanded",
                                  limits_.text_bytes >> 20U),
                      "Use fewer anchors and aliases of long text."});
    if (weight_of(read_.nodes, read_.text_bytes) > limits_.weight)
      abandon(where, {"DirectoryTooLarge", "the file is more than its directory may hold", "Split the directory."});
  }

  void check_depth(const YAML::Mark& mark, std::size_t more) const {
    if (open_.size() + more > limits_.depth) abandon(at(mark), nested_too_deep(limits_));
  }

  bool expects_key() const { return !open_.empty() && open_.back().node.is_map() && !open_.back().pending; }

  void begin(const YAML::Mark& mark, Node::Type type, YAML::anchor_t anchor) {
    count(at(mark), {});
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
    if (anchor != YAML::NullAnchor) {
      count(node.position, extent);
      anchors_[anchor] = {node, extent};
    }
    if (open_.empty()) {
      if (!node.is_null()) read_.documents.push_back({std::move(node), std::exchange(errors_, {})});
      return;
    }
    Collection& parent = open_.back();
    parent.extent = {parent.extent.nodes + extent.nodes, parent.extent.bytes + extent.bytes,
                     std::max(parent.extent.depth, extent.depth + 1)};
    if (parent.node.is_list()) {
      parent.node.items.push_back(std::move(node));
    } else if (parent.pending) {
      add_member(parent, std::move(node));
    } else if (node.scalar.is_string()) {
      parent.pending = Member{node.scalar.get<std::string>(), node.position};
    } else {
      abandon(node.position, {"InvalidYaml", std::format("a key must be text, not {}", describe_type(node)),
                              "If this is a value such as {{ x }}, put it in quotes."});
    }
  }

  void add_member(Collection& map, Node value) {
    map.pending->value = std::move(value);
    if (std::exchange(map.merging, false)) {
      merge(map, std::move(map.pending->value));
    } else if (map.keys.insert(map.pending->key).second) {
      map.node.members.push_back(std::move(*map.pending));
    } else if (errors_.empty() || repeated_keys_ < kMostRepeatedKeys) {
      ++repeated_keys_;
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
      abandon(source.position, {"InvalidYaml", "<< merges maps only", "Name a map, as in <<: *defaults."});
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

  // In a file. Past it, each document reports only its first.
  static constexpr std::size_t kMostRepeatedKeys = 20;

  std::shared_ptr<const std::string> file_;
  MeteredInput& input_;
  ReadLimits limits_;
  YamlFile& read_;
  std::size_t repeated_keys_ = 0;
  std::optional<std::size_t> last_start_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::pair<Node, Extent>> anchors_;
  Diagnostics errors_;
};

// yaml-cpp lets a quote run to the end of a file whose last line is blank, but not over an end marker.
// Any other file is left as it is, or a block at its end would gain a line break.
void mark_end(std::string& text) {
  const std::size_t last_line = text.rfind('\n') + 1;
  if (is_blank(std::string_view(text).substr(last_line))) text.replace(last_line, std::string::npos, "...\n");
}

void parse(std::string_view bytes, const std::string& file_name, const ReadLimits& limits, YamlFile& read) {
  std::string text = decode_text(bytes);
  prescan_text(text, limits);
  mark_end(text);
  MeteredInput input(text, limits);
  std::istream stream(&input);
  Builder builder(file_name, input, limits, read);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw PlacedFault{explain(error.msg), error.mark.line + 1, error.mark.column + 1};
  }
}

}  // namespace

Diagnostic file_too_large(const std::string& file_name, const ReadLimits& limits) {
  return {.where = {file_name},
          .code = "FileTooLarge",
          .message = std::format("the file is larger than {} MiB", limits.file_bytes >> 20U),
          .remedy = "Split it into several files."};
}

YamlFile read_yaml(std::string_view bytes, const std::string& file_name, const ReadLimits& limits) {
  if (bytes.size() > limits.file_bytes) return {.errors = {file_too_large(file_name, limits)}};
  YamlFile read;
  try {
    parse(bytes, file_name, limits, read);
  } catch (const PlacedFault& placed) {
    read.documents.clear();
    read.errors = {{.where = {file_name, placed.line, placed.column},
                    .code = placed.fault.code,
                    .message = placed.fault.message,
                    .remedy = placed.fault.remedy}};
  }
  return read;
}

PlainDocuments parse_yaml(std::string_view text, const std::string& file_name) {
  constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();
  // No file holds more values than bytes unless aliases multiply them.
  YamlFile file = read_yaml(text, file_name,
                            {.file_bytes = kNoLimit,
                             .documents = kNoLimit,
                             .nodes = text.size() + ReadLimits().nodes,
                             .text_bytes = (2 * text.size()) + ReadLimits().text_bytes});
  PlainDocuments plain{.errors = std::move(file.errors)};
  for (const YamlDocument& document : file.documents) {
    plain.documents.push_back(document.root.to_json());
    plain.errors.insert(plain.errors.end(), document.errors.begin(), document.errors.end());
  }
  return plain;
}

}  // namespace stackvend
