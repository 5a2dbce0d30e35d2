#include "web/api/exposition.hpp"

#include <format>

#include "store/documents.hpp"

namespace stackvend::web::metrics {
namespace {

// One byte that is not UTF-8 would make Prometheus drop the whole scrape.
std::string as_utf8(std::string_view text) {
  const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return ascii ? std::string(text) : nlohmann::json::parse(store::to_text(text)).get<std::string>();
}

std::string escaped(std::string_view value) {
  std::string text;
  for (const char letter : as_utf8(value)) {
    if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
    if (letter == '\0')
      text += "\uFFFD";  // some versions of Prometheus take it for the end
    else
      text += letter == '\n' ? 'n' : letter;
  }
  return text;
}

}  // namespace

void Exposition::begin(std::string_view name, std::string_view type, std::string_view help) {
  name_ = std::format("stackvend_{}", name);
  text_ += std::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
}

void Exposition::sample(double value, const Labels& labels, std::string_view suffix) {
  text_.append(name_).append(suffix);
  char separator = '{';
  for (const auto& [name, text] : labels)
    text_ += std::format("{}{}=\"{}\"", std::exchange(separator, ','), name, escaped(text));
  text_ += std::format("{} {}\n", labels.empty() ? "" : "}", value);
}

}  // namespace stackvend::web::metrics
