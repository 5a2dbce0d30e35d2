find_package(libgit2 1.9 REQUIRED)
find_package(CURL 8.7 REQUIRED)

stackvend_library(stackvend_gitsync)
target_link_libraries(stackvend_gitsync PUBLIC Threads::Threads PRIVATE stackvend_render libgit2::libgit2package CURL::libcurl OpenSSL::Crypto)
