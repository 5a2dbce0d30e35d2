#pragma once

#include <string>
#include <string_view>

#include "render/input/yaml/reader.hpp"

namespace stackvend {

// One quick pass over decoded text, for what yaml-cpp accepts, reports far from the cause, or notices only after
// using hundreds of megabytes: unclosed quotes and brackets, tabs, conflict markers, depth and size. It also respells
// the JSON that yaml-cpp cannot read, keeping its length. Throws PlacedFault.
void prescan_text(std::string& text, const ReadLimits& limits);

// The file as valid UTF-8 with LF line ends, no byte order marks and no control characters. Throws PlacedFault.
std::string decode_text(std::string_view bytes);

}  // namespace stackvend
