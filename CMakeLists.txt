cmake_minimum_required(VERSION 3.25)
project(stackvend VERSION 0.2.0 LANGUAGES CXX)

option(STACKVEND_TESTS "Build the tests (needs Catch2)" OFF)
option(STACKVEND_BUNDLE "Install the shared libraries beside the binary" ON)
option(STACKVEND_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
include(cmake/targets.cmake)
stackvend_precompiled(precompiled)

foreach(folder render gitsync store web daemon launcher)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)

if(STACKVEND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
