add_library(dat_view STATIC playback.c rest_shape.c stretch.c xdmf.c)
target_link_libraries(dat_view PUBLIC dat_run_file PRIVATE HDF5::HDF5 m)

add_executable(dat-xdmf xdmf_main.c)
target_link_libraries(dat-xdmf PRIVATE dat_view)
target_compile_definitions(dat-xdmf PRIVATE DAT_VERSION="${PROJECT_VERSION}")

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
