find_package(yaml-cpp 0.8 REQUIRED)
find_package(re2 REQUIRED)
find_package(absl REQUIRED)

stackvend_library(stackvend_render)
target_link_libraries(stackvend_render
  PUBLIC nlohmann_json::nlohmann_json absl::strings absl::time
  PRIVATE yaml-cpp::yaml-cpp re2::re2 OpenSSL::Crypto)
