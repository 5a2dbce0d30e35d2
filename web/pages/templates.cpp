#include "web/pages/views.hpp"

#include <inja/inja.hpp>
#include <map>

#include "embedded/web_templates.hpp"

namespace stackvend::web::pages {
namespace {

// inja has no macros, and its includes take no argument.
std::string with_parts(std::string_view source) {
  constexpr std::string_view opening = "{% part ";
  constexpr std::string_view closing = " %}";
  std::string text(source);
  for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    const std::size_t name = at + opening.size();
    const std::size_t space = text.find(' ', name);
    const std::size_t end = text.find(closing, space + 1);
    const std::string value = text.substr(space + 1, end - space - 1);
    std::string_view file = embedded::web_templates().at("parts/" + text.substr(name, space - name) + ".html");
    if (file.ends_with('\n')) file.remove_suffix(1);
    std::string part;
    for (const char byte : file) part += byte == '$' ? value : std::string(1, byte);
    text.replace(at, end + closing.size() - at, part);
  }
  return text;
}

// Parsed once. Rendering changes nothing, so threads can share it.
struct Templates {
  Templates() {
    environment.set_html_autoescape(true);
    environment.set_search_included_templates_in_files(false);
    environment.set_include_callback([this](const auto& /*folder*/, const std::string& name) {
      return environment.parse(with_parts(embedded::web_templates().at(name)));
    });
    for (const auto& [name, text] : embedded::web_templates())
      if (!name.starts_with("parts/")) parsed.emplace(name, environment.parse(with_parts(text)));
  }

  inja::Environment environment;
  std::map<std::string, inja::Template> parsed;
};

}  // namespace

std::string render_template(const std::string& name, const nlohmann::json& data) {
  static Templates templates;
  return templates.environment.render(templates.parsed.at(name), data);
}

}  // namespace stackvend::web::pages
