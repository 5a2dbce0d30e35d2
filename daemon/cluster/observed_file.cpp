#include <format>

#include "daemon/cluster/reader.hpp"
#include "gitsync/net/files.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/provider/object_parser.hpp"

namespace stackvend {
namespace {

class FixedView : public ClusterSource {
 public:
  explicit FixedView(std::shared_ptr<const Observation> view) : view_(std::move(view)) {}

  bool follow(const std::set<ResourceType>& /*types*/, const Patience& /*patience*/) override { return false; }
  std::shared_ptr<const Observation> snapshot() const override { return view_; }
  void on_change(std::function<void()> /*callback*/) override {}
  std::optional<std::string> cluster_uid(const Patience& /*patience*/) override { return std::nullopt; }
  ClusterHealth health() const override { return {.source = "file"}; }

 private:
  std::shared_ptr<const Observation> view_;
};

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view problem) {
  throw ClusterSettingsError(std::format("--observed {}: {}", file.string(), problem));
}

// The slow way, which reads YAML too and can say what is wrong.
ListPage read_as_yaml(const std::filesystem::path& file, const std::string& text) {
  const PlainDocuments parsed = parse_yaml(text, file.string());
  if (!parsed.errors.empty()) throw ClusterSettingsError("--observed " + to_string(parsed.errors.front()));
  constexpr std::string_view not_a_list = "must hold one List with items, as `kubectl get -o yaml` prints";
  if (parsed.documents.size() != 1) refuse(file, not_a_list);
  const Json& list = parsed.documents.front();
  if (!list.contains("items") || !list.at("items").is_array()) refuse(file, not_a_list);
  for (std::size_t index = 0; index < list.at("items").size(); ++index)
    if (!cut_down(list.at("items").at(index)))
      refuse(file, std::format("items[{}] needs apiVersion, kind and metadata.name", index));
  auto page = parse_list(list.dump(-1, ' ', false, Json::error_handler_t::replace));
  if (!page) refuse(file, not_a_list);
  return std::move(*page);
}

}  // namespace

std::unique_ptr<ClusterSource> open_observed_file(const std::filesystem::path& file) {
  const auto text = net::read_text(file);
  if (!text) refuse(file, "cannot be read");
  auto page = parse_list(*text);
  if (!page) page = read_as_yaml(file, *text);
  if (!page->continue_token.empty()) refuse(file, "is one page of a longer list, so it is no complete view");

  auto view = std::make_shared<CompleteObservation>();
  for (auto& [key, object] : page->items)
    if (!view->objects.emplace(key, std::move(object)).second)
      refuse(file, std::format("{} {}/{} is listed twice", key.kind, key.namespace_, key.name));
  return std::make_unique<FixedView>(std::move(view));
}

}  // namespace stackvend
