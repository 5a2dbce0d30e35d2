#pragma once

#include <cstdint>
#include <vector>

#include "render/engine/pass.hpp"
#include "render/input/source/source.hpp"
#include "render/model/record.hpp"

namespace stackvend {

// Something through which two requests can affect each other: a name, a claim or a directory of the output. Those who
// share a link are decided together. It is a hash, and a collision only joins more than it must.
using Link = std::uint64_t;
using Links = std::vector<Link>;

// Of whatever is being removed or is missing, and whatever can hold a removal.
inline constexpr Link kRemovals = 0;

// A stack's link is the same in every namespace, as a slug is.
Link link_of(const Identity& request);
Link link_of(const ObjectKey& child);
Link object_hash(const ObjectKey& object);  // quicker, and no link
Link link_of(const Claim& claim);
Link link_of_path(const std::string& path);  // of a folder or a file of the source
Link link_of_stack_limit(const std::string& in_namespace);
Link link_of_unit(std::string_view directory);
Link link_of_name(const std::string& kind, const std::string& name);  // in any namespace

// A first guess, which saves deciding twice. Deciding can show more.
Links links_of(const Folder& folder, const RenderSettings& settings);
Links links_beside_documents(const Folder& folder);
Links links_of(const Document& document, const Folder& folder, const RenderSettings& settings);
Links links_of(const Record& record);

}  // namespace stackvend
