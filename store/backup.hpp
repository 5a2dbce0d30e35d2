#pragma once

#include <filesystem>

namespace stackvend::store {

// Copies the database as it is at one moment, also while it is written, and of any schema version. The copy is checked
// and on disk before it gets its name. Throws Failure, also if that name is taken.
void back_up(const std::filesystem::path& file, const std::filesystem::path& copy);

}  // namespace stackvend::store
