# stackvend_embed(<target> <function> <folder>)
#
# Compiles every file under <folder> into <target>, which can then include "embedded/<function>.hpp" and call
#   const std::map<std::string_view, std::string_view>& stackvend::embedded::<function>();
# It maps each path, relative to <folder>, to the file's bytes. The assembler reads the files, so their size adds
# nothing to the time of compiling.
include_guard(GLOBAL)

function(stackvend_write_embedded_header stem)
  cmake_path(GET stem FILENAME function)
  file(CONFIGURE OUTPUT ${stem}.hpp @ONLY CONTENT [[
#pragma once
#include <map>
#include <string_view>
namespace stackvend::embedded {
const std::map<std::string_view, std::string_view>& @function@();
}
]])
endfunction()

# Writes <stem>.cpp with the given paths under <folder>.
function(stackvend_write_embedded stem folder)
  cmake_path(GET stem FILENAME function)
  set(index 0)
  set(assembly "")
  set(declarations "")
  set(entries "")
  foreach(path ${ARGN})
    set(symbol stackvend_${function}_${index})
    string(APPEND assembly "${symbol}: .incbin \"${folder}/${path}\"\n${symbol}_end: .byte 0\n")
    string(APPEND declarations "extern const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${path}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
#include "embedded/@function@.hpp"
asm(R"asm(.pushsection .rodata
@assembly@.popsection
)asm");
#pragma GCC visibility push(hidden)
extern "C" {
@declarations@}
#pragma GCC visibility pop
const std::map<std::string_view, std::string_view>& stackvend::embedded::@function@() {
  static const std::map<std::string_view, std::string_view> files{
@entries@  };
  return files;
}
]])
endfunction()

function(stackvend_embed target function folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(TRANSFORM paths PREPEND ${folder}/ OUTPUT_VARIABLE files)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded/${function})
  stackvend_write_embedded_header(${stem})
  stackvend_write_embedded(${stem} ${folder} ${paths})
  target_sources(${target} PRIVATE ${stem}.cpp)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS "${files}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
