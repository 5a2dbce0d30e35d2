#include <absl/strings/str_replace.h>

#include <format>

#include "daemon/replies/news.hpp"
#include "daemon/support/printable.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"

namespace stackvend::replies {
namespace {

// Slack takes 50 blocks, of 3,000 characters each.
constexpr std::size_t kMostBlocks = 20;
constexpr std::size_t kLongestBlock = 500;

std::string for_slack(const std::string& text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

Json section(const char* type, const std::string& text) {
  return {{"type", "section"}, {"text", {{"type", type}, {"text", text}}}};
}

// Messages can quote a request, so they go into plain-text blocks, where they make no link, mention or markup.
Json slack_message(const Json& data, const std::string& page) {
  std::vector<std::string> counts, names;
  std::size_t total = 0;
  for (const auto& [type, count] : data.at("counts").items()) {
    counts.push_back(std::format("{} {}", count.dump(), type));
    total += count.get<std::size_t>();
  }
  Json blocks = Json::array();
  for (const Json& event : data.at("events")) {
    if (blocks.size() == kMostBlocks) break;
    const std::string name = text_at(event, "/request/name"), reason = text_at(event, "/reason");
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    const std::string line = std::format(
        "{}{}{}: {}", text_at(event, "/type"), reason.empty() ? "" : " (" + reason + ")",
        name.empty() ? "" : " " + text_at(event, "/request/namespace") + "/" + name, text_at(event, "/message"));
    blocks.push_back(section("plain_text", for_slack(excerpt(printable(line), 0, kLongestBlock))));
  }
  if (total > blocks.size())
    blocks.push_back(section("plain_text", std::format("And {} more.", total - blocks.size())));
  if (!page.empty()) blocks.push_back(section("mrkdwn", "<" + for_slack(page) + "|The status page>"));
  const std::string headline = "stackvend: " + join(counts, ", ");
  blocks.insert(blocks.begin(), section("plain_text", headline));
  names.resize(std::min<std::size_t>(names.size(), 5));
  return {{"text", headline + (names.empty() ? "" : " (" + for_slack(join(names, ", ")) + ")")},
          {"blocks", blocks},
          {"unfurl_links", false}};
}

}  // namespace

void send_news(const store::Message& message, const ReplySettings& settings, Endpoint& endpoint,
               const std::stop_token& stop) {
  const bool is_slack = settings.notify_format == ReplySettings::Format::Slack;
  const std::string body =
      is_slack ? store::to_text(slack_message(Json::parse(message.body).at("data"), settings.public_url))
               : message.body;
  const std::string url = settings.notify_url();
  try {
    endpoint.ask(
        {.url = url, .post = {{is_slack ? "application/json" : "application/cloudevents+json", body}}, .stop = stop});
  } catch (const Refusal& refusal) {
    // The address is the credential, and the answer is anybody's text.
    throw Refusal(refusal.status,
                  refusal.status == 0
                      ? absl::StrReplaceAll(refusal.what(), {{url, "its address"}})
                      : std::format("HTTP {}; check --notify-url-file and --notify-format", refusal.status));
  }
}

}  // namespace stackvend::replies
