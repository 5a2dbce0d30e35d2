if(STACKVEND_BUNDLE)
  include(${CMAKE_CURRENT_LIST_DIR}/glibc.cmake)
  install(TARGETS stackvend RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
  install(RUNTIME_DEPENDENCY_SET libraries
    PRE_EXCLUDE_REGEXES ${glibc_libraries}
    LIBRARY DESTINATION lib/stackvend)
  # The toolchain links the build environment's folder into the run path, and CMake leaves that entry in.
  install(CODE [[
    file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/stackvend" NEW_RPATH "$ORIGIN/../lib/stackvend")
  ]])
  set_target_properties(stackvend PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/stackvend")
else()
  install(TARGETS stackvend RUNTIME DESTINATION bin)
endif()
install(DIRECTORY deploy DESTINATION share/stackvend)
install(DIRECTORY docs DESTINATION share/doc/stackvend)
install(FILES README.md LICENSE DESTINATION share/doc/stackvend)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME stackvend-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CHECKSUM SHA256)
include(CPack)
