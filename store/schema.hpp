#pragma once

#include "store/database.hpp"

namespace stackvend::store {

// Runs the migrations that the file lacks, all or none. Refuses a newer schema and another program's database.
void migrate(Database& database);

// Refuses another program's database and an empty file, whatever the schema's version.
void require_ours(Database& database);

// For a reader, which cannot migrate: refuses any schema but this version's.
void require_current_schema(Database& database);

}  // namespace stackvend::store
