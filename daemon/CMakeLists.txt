find_package(spdlog 1.12 REQUIRED)
find_package(CLI11 2.4 REQUIRED)
# Its CMake package would also ask for picojson, which is not used.
find_path(JWT_CPP_INCLUDE jwt-cpp/jwt.h REQUIRED)
find_package(mimalloc 3 QUIET)

stackvend_library(stackvend_daemon)
target_include_directories(stackvend_daemon SYSTEM PRIVATE "${JWT_CPP_INCLUDE}")
target_link_libraries(stackvend_daemon
  PUBLIC stackvend_render stackvend_gitsync stackvend_store stackvend_web Threads::Threads
  PRIVATE spdlog::spdlog CLI11::CLI11 OpenSSL::Crypto)
set_source_files_properties(support/version.cpp PROPERTIES
  COMPILE_DEFINITIONS STACKVEND_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
if(mimalloc_FOUND)
  target_link_libraries(stackvend_daemon PRIVATE mimalloc)
  set_source_files_properties(support/process.cpp PROPERTIES COMPILE_DEFINITIONS STACKVEND_MIMALLOC SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(stackvend main.cpp)
stackvend_target_defaults(stackvend)
target_link_libraries(stackvend PRIVATE stackvend_daemon)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
stackvend_embed(stackvend_daemon example_files ${PROJECT_SOURCE_DIR}/examples)
