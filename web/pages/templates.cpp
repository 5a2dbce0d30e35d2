#include "web/pages/templates.hpp"

#include <inja/inja.hpp>
#include <map>

#include "embedded/web_templates.hpp"

namespace stackvend::web::pages {
namespace {

// Parsed once. Rendering changes nothing, so threads can share it.
struct Templates {
  Templates() {
    environment.set_html_autoescape(true);
    environment.set_search_included_templates_in_files(false);
    environment.set_include_callback([this](const auto& /*folder*/, const std::string& name) {
      return environment.parse(embedded::web_templates().at(name));
    });
    for (const auto& [name, text] : embedded::web_templates()) parsed.emplace(name, environment.parse(text));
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
