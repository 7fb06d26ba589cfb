add_executable(pbd_cloth pbd_cloth.c)
target_link_libraries(pbd_cloth PRIVATE dat m)
set_target_properties(pbd_cloth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
