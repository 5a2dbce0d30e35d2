find_package(SQLite3 3.37 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

stackvend_library(stackvend_store)
stackvend_embed(stackvend_store migrations ${PROJECT_SOURCE_DIR}/migrations)
# CMake 4.3 renamed the target.
target_link_libraries(stackvend_store
  PUBLIC nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>)
