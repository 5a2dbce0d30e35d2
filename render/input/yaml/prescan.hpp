#pragma once

#include <string>

#include "render/input/yaml/reader.hpp"

namespace stackvend {

// One quick pass over decoded text, for what yaml-cpp accepts, reports far from the cause, or notices only after
// using hundreds of megabytes: unclosed quotes and brackets, tabs, conflict markers, depth and size. It also respells
// the JSON that yaml-cpp cannot read, keeping its length. Throws PlacedFault.
void prescan_text(std::string& text, const ReadLimits& limits);

}  // namespace stackvend
