# Run as a script, with BINARY, STRIP and STEM set. Writes STEM.cpp, which embeds the program and its libraries.
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/glibc.cmake)

set(parts ${STEM}.parts)
file(REMOVE_RECURSE ${parts})
file(MAKE_DIRECTORY ${parts})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${BINARY} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES ${glibc_libraries})
foreach(part ${BINARY} ${libraries})
  cmake_path(GET part FILENAME name)
  execute_process(COMMAND ${STRIP} --strip-unneeded -o ${parts}/${name} ${part} COMMAND_ERROR_IS_FATAL ANY)
  # Or glibc would be looked for in the folder that built it.
  file(RPATH_REMOVE FILE ${parts}/${name})
endforeach()

file(GLOB paths RELATIVE ${parts} ${parts}/*)
stackvend_write_embedded(${STEM} ${parts} ${paths})
file(TOUCH ${STEM}.cpp)
