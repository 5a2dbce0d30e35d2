include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded/parts)
stackvend_write_embedded_header(${stem})
add_custom_command(OUTPUT ${stem}.cpp
  COMMAND ${CMAKE_COMMAND} -DBINARY=$<TARGET_FILE:stackvend> -DSTRIP=${CMAKE_STRIP} -DSTEM=${stem}
    -DCMAKE_OBJDUMP=${CMAKE_OBJDUMP} -P ${PROJECT_SOURCE_DIR}/cmake/single_file.cmake >/dev/null
  DEPENDS stackvend ${PROJECT_SOURCE_DIR}/cmake/single_file.cmake
  COMMENT "Packing stackvend with its libraries")

add_executable(single_file EXCLUDE_FROM_ALL main.cpp ${stem}.cpp)
stackvend_target_defaults(single_file)
target_include_directories(single_file PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_options(single_file PRIVATE -static-libstdc++ -static-libgcc -s)
set_target_properties(single_file PROPERTIES
  OUTPUT_NAME stackvend-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR} UNITY_BUILD OFF)
add_custom_command(TARGET single_file POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DBINARY=$<TARGET_FILE:single_file> -P ${PROJECT_SOURCE_DIR}/cmake/remove_run_path.cmake
    >/dev/null)
