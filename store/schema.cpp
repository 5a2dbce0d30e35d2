#include "store/schema.hpp"

#include <format>
#include <stdexcept>

#include "embedded/migrations.hpp"

namespace stackvend::store {
namespace {

constexpr std::int64_t application_id = 0x53564e44;  // "SVND"

std::int64_t current_version() { return static_cast<std::int64_t>(embedded::migrations().size()); }

// The file's schema version, which is 0 for an empty file.
std::int64_t usable_version(Database& database) {
  const bool ours = database.integer("PRAGMA application_id") == application_id;
  if (!ours && database.integer("SELECT count(*) FROM sqlite_schema") > 0) {
    database.fail("this is another program's database. Give stackvend a state directory of its own");
  }
  const std::int64_t version = ours ? database.integer("PRAGMA user_version") : 0;
  if (version > current_version()) {
    database.fail(
        std::format("a newer stackvend wrote this database (schema {}; this version knows up to {}). "
                    "Upgrade, or use another state directory",
                    version, current_version()));
  }
  return version;
}

}  // namespace

void migrate(Database& database) {
  Transaction transaction(database);
  const std::int64_t found = usable_version(database);
  if (found == current_version()) return;

  std::int64_t number = 0;
  for (const auto& [name, script] : embedded::migrations()) {
    if (!name.starts_with(std::format("{:04}_", ++number))) {
      throw std::logic_error(std::format("migration {} is out of sequence", name));
    }
    if (number > found) database.execute(std::string(script));
  }
  database.execute(std::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, number));
  transaction.commit();
}

void require_ours(Database& database) {
  if (database.integer("PRAGMA application_id") != application_id) database.fail("this is not a stackvend database");
}

void require_current_schema(Database& database) {
  const std::int64_t found = usable_version(database);
  if (found < current_version()) {
    database.fail(std::format("the schema is {}, and this version reads {}. `serve` or `reconcile` upgrades it", found,
                              current_version()));
  }
}

}  // namespace stackvend::store
