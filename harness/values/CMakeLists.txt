add_library(dat_values STATIC json_node.c json_size.c value.c world_parameters.c)
target_link_libraries(dat_values PUBLIC dat_base PkgConfig::JANSSON)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
