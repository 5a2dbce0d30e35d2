find_package(yaml-cpp 0.8 REQUIRED)
find_package(re2 REQUIRED)
find_package(absl REQUIRED)
find_package(CURL 8 REQUIRED)
find_path(UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

stackvend_library(stackvend_render)
target_link_libraries(stackvend_render
  PUBLIC nlohmann_json::nlohmann_json absl::flat_hash_map absl::strings absl::time
  PRIVATE yaml-cpp::yaml-cpp re2::re2 OpenSSL::Crypto CURL::libcurl)
target_include_directories(stackvend_render SYSTEM PRIVATE "${UTFCPP_INCLUDE}")

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
stackvend_embed(stackvend_render takeover_files ${CMAKE_CURRENT_SOURCE_DIR}/takeover/script)
