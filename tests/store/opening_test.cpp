#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>

#include "store/database.hpp"
#include "tests/store/fixture.hpp"

namespace stackvend::store::testing {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a reader works beside the writer and after it, and cannot write") {
  const ScratchFolder folder;
  const auto file = folder.database().parent_path() / "new folder" / file_name;
  {
    Store writer(file);
    Store reader(file, Access::ReadOnly);
    writer.save_status({.source_commit = "a"}, noon);
    CHECK(reader.read().summary().source_commit == "a");
    CHECK_THROWS_AS(reader.save_status({}, noon), std::logic_error);
  }
  CHECK(Store(file, Access::ReadOnly).read().summary().source_commit == "a");
}

TEST_CASE("a reader creates no database") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(Store(folder.database(), Access::ReadOnly), ContainsSubstring("stackvend.db: no database"));
  CHECK_FALSE(std::filesystem::exists(folder.database()));
}

TEST_CASE("a newer schema is refused by writer and reader") {
  const ScratchFolder folder;
  Store(folder.database()).save_status({}, noon);
  Database(folder.database(), true).execute("PRAGMA user_version = 9999");
  CHECK_THROWS_WITH(Store(folder.database()), ContainsSubstring("newer stackvend") && ContainsSubstring("9999"));
  CHECK_THROWS_WITH(Store(folder.database(), Access::ReadOnly), ContainsSubstring("newer stackvend"));
}

TEST_CASE("an older schema is migrated by the writer and refused by a reader") {
  const ScratchFolder folder;
  std::ofstream(folder.database()).close();
  CHECK_THROWS_WITH(Store(folder.database(), Access::ReadOnly), ContainsSubstring("upgrades it"));
  CHECK(Store(folder.database()).save_status({.requests = {row("a")}}, noon) == 1);
}

TEST_CASE("another program's database is refused and left alone") {
  const ScratchFolder folder;
  Database(folder.database(), true).execute("CREATE TABLE theirs (x)");
  CHECK_THROWS_WITH(Store(folder.database()), ContainsSubstring("another program's"));
  CHECK(Database(folder.database(), false).integer("SELECT count(*) FROM sqlite_schema") == 1);
}

TEST_CASE("a file that is no database is refused with a remedy") {
  const ScratchFolder folder;
  std::ofstream(folder.database()) << std::string(4096, 'x');
  CHECK_THROWS_WITH(Store(folder.database()), ContainsSubstring("stackvend.db") && ContainsSubstring("move it away"));
}

}  // namespace stackvend::store::testing
