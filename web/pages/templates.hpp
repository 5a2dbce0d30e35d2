#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace stackvend::web::pages {

// Fills a file of web/templates. Every string is escaped for HTML, and a template has no way to turn that off.
// A list or an object is for looping over and reaching into: printed whole, it would not be escaped.
// `{% part NAME VALUE %}` stands for the file parts/NAME.html, with VALUE in place of each $.
std::string render_template(const std::string& name, const nlohmann::json& data);

}  // namespace stackvend::web::pages
