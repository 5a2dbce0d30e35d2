find_package(httplib 0.43 REQUIRED)
find_package(inja 3.5 REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

stackvend_library(stackvend_web)
stackvend_embed(stackvend_web web_assets assets)
stackvend_embed(stackvend_web web_templates templates)
stackvend_embed(stackvend_web api_description api/description)
# httplib calls getaddrinfo_a, which is in libanl before glibc 2.34.
target_link_libraries(stackvend_web
  PUBLIC stackvend_store stackvend_render
  PRIVATE httplib::httplib anl pantor::inja OpenSSL::SSL ZLIB::ZLIB)
