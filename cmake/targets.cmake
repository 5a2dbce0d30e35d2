# Settings that every target of the project shares.
function(stackvend_target_defaults target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
  # Designated initializers leave out defaulted fields on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${STACKVEND_WARNINGS_AS_ERRORS})
endfunction()

# A precompiled header that other targets reuse: the common headers, and any given.
function(stackvend_precompiled target)
  add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/cmake/precompiled.cpp)
  stackvend_target_defaults(${target})
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  # Without the time in it, a compiler cache knows it again.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# With CMAKE_UNITY_BUILD, each folder's files are compiled as one, so that the libraries' templates are compiled once
# for each folder and not for each file. Two files of a folder may therefore not give a private name two meanings.
function(stackvend_join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE "/" "_" group ${folder})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# One static library from every source file under the calling folder, but for a main.cpp.
function(stackvend_library target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  stackvend_join_by_folder(${target} ${sources})
  stackvend_target_defaults(${target})
  target_precompile_headers(${target} REUSE_FROM precompiled)
endfunction()

# A Catch2 program from every source file under the calling folder, linked to the given libraries.
function(stackvend_tests target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  stackvend_target_defaults(${target})
  # Optimizing the assertions themselves costs minutes of compiling and saves nothing.
  target_compile_options(${target} PRIVATE -O0)
  target_compile_definitions(${target} PRIVATE STACKVEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain nlohmann_json::nlohmann_json ${ARGN})
  target_precompile_headers(${target} REUSE_FROM precompiled_for_tests)
  add_test(NAME ${target} COMMAND ${target})
  add_dependencies(unit_tests ${target})
endfunction()
