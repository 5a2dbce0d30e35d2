# Settings that every target of the project shares.
function(stackvend_target_defaults target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  # Designated initializers leave out defaulted fields on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${STACKVEND_WARNINGS_AS_ERRORS})
endfunction()

# One static library from every source file under the calling folder, but for a main.cpp.
function(stackvend_library target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  stackvend_target_defaults(${target})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <format> <functional> <map> <memory> <optional> <set> <string> <vector> ${ARGN})
endfunction()

# A Catch2 program from every source file under the calling folder, linked to the given libraries.
function(stackvend_tests target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  stackvend_target_defaults(${target})
  # Optimizing the assertions themselves costs minutes of compiling and saves nothing.
  target_compile_options(${target} PRIVATE -O0)
  target_compile_definitions(${target} PRIVATE STACKVEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain nlohmann_json::nlohmann_json ${ARGN})
  target_precompile_headers(${target} PRIVATE <catch2/catch_test_macros.hpp> <format> <nlohmann/json.hpp>)
  add_test(NAME ${target} COMMAND ${target})
  add_dependencies(unit_tests ${target})
endfunction()
