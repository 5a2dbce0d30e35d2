add_library(kill_at_write MODULE EXCLUDE_FROM_ALL kill_at_write.cpp)
stackvend_target_defaults(kill_at_write)
# A sanitized binary calls it before the sanitizer is ready.
target_compile_options(kill_at_write PRIVATE -fno-sanitize=all)
target_link_options(kill_at_write PRIVATE -fno-sanitize=all)
target_link_libraries(kill_at_write PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(kill_at_write PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
