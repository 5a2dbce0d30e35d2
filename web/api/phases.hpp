#pragma once

#include <array>
#include <string_view>

namespace stackvend::web::api {

inline constexpr auto kPhases =
    std::to_array<std::string_view>({"Refused", "Waiting", "Progressing", "Ready", "Degraded", "Removing", "Removed"});

}  // namespace stackvend::web::api
