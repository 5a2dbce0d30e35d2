#pragma once

#include <string>

#include "render/pass/pass.hpp"

namespace stackvend {

// One line for each diagnostic and hold.
std::string problems_as_lines(const Diagnostics& diagnostics, const std::vector<std::string>& holds);
// The same, with the source line and a caret wherever the file can hold no secret.
std::string problems_for_terminal(const PassResult& result, const Tree& source, bool colour);
// GitHub Actions workflow commands. `prefix` leads from the top of the repository to the source.
std::string problems_as_annotations(const PassResult& result, const std::string& prefix);

Json check_as_json(const PassResult& result);
std::string check_summary(const PassResult& result);

}  // namespace stackvend
