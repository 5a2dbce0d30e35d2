find_package(Catch2 3 REQUIRED)
add_custom_target(unit_tests)
stackvend_precompiled(precompiled_for_tests <catch2/catch_test_macros.hpp>)
target_compile_options(precompiled_for_tests PRIVATE -O0)
target_link_libraries(precompiled_for_tests PRIVATE Catch2::Catch2)

# scripts/fuzz builds the fuzzer. This target only gives clang-tidy its compile command.
add_library(read_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/read_fuzz.cpp)
stackvend_target_defaults(read_fuzz)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
