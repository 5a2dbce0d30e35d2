#pragma once

#include <deque>

#include "render/kit/kind.hpp"

namespace stackvend {

const std::deque<Kind>& kinds();
const Kind* find_kind(std::string_view name);

// A registry line from outside, for a test. It must come before the first pass.
void add_kind(Kind kind);

// The requests that a spec of this kind refers to, each once.
std::vector<Identity> references_in(const Kind& kind, const Json& spec, const std::string& in_namespace);

}  // namespace stackvend
