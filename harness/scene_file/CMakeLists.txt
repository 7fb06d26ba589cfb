add_library(dat_scene_file STATIC mesh_store.c scene_body.c scene_drivers.c scene_file.c)
target_link_libraries(dat_scene_file PUBLIC dat_mesh dat_values)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
