#pragma once

#include "daemon/starter/file_set.hpp"
#include "render/pass/pass.hpp"

namespace stackvend {

inline constexpr const char* kStarterSchemaFile = "stackvend.schema.json";
inline constexpr const char* kStarterConfigFile = "stackvend.yaml";

// The embedded examples without their live requests, for these settings.
FileSet example_files_for(const RenderSettings& settings);
// Those, with the settings, the schema, and a line in each request and policy file that points editors to it.
FileSet starter_repository(const RenderSettings& settings);

}  // namespace stackvend
