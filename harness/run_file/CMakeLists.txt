add_library(dat_run_file STATIC
  body_names.c bookmark.c checkpoint.c dataset.c earlier_run.c error.c output_path.c preamble.c reader.c watchdog.c
  writer.c)
target_link_libraries(dat_run_file PUBLIC dat_headers PkgConfig::JANSSON
  PRIVATE dat_values HDF5::HDF5 OpenMP::OpenMP_C PkgConfig::ZLIB m rt)
target_include_directories(dat_run_file PUBLIC ..)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
